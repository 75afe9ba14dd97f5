// launch: k<<<2, 1>>>(zeros(1))
// test error: race
// test says: a load and then a store are two steps
__global__ void k(int* count) {
    int old;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(old) : "l"(count));
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(count), "r"(old + 1));
}

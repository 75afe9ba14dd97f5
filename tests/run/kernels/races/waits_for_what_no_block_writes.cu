// test error: endless-loop at while (*flag
// test says: endless loop
// launch: wait<<<2, 32>>>(zeros(1), zeros(2))
__global__ void wait(volatile int* flag, int* done) {
    while (*flag == 0) {}
    done[blockIdx.x] = 1;
}

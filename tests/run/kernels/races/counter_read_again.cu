// test error: race
// test says: which the atomic returns
// launch: append<<<2, 32>>>(zeros(1), zeros(64))
__global__ void append(int* count, int* list) {
    atomicAdd(count, 1);
    list[*count - 1] = 1;
}

// launch: k<<<1, 32>>>(zeros(1), zeros(32), 10)
// test error: race
// test says: test the value that the atomic returns
__global__ void k(int* count, int* list, int room) {
    if (*count < room) list[atomicAdd(count, 1)] = threadIdx.x;
}

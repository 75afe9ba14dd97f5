// launch: k<<<2, 32>>>(counting(64), zeros(1))
// test error: race at atomicMax_block
// test says: only among the threads of one block
__global__ void k(const int* in, int* most) {
    atomicMax_block(most, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

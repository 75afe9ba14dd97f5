// test error: endless-loop at while (atomicAdd
// test exit: 2
// test says: a block waits for a later block
// test never says: FIRST_KERNEL_BUDGET
// launch: meet<<<2, 64>>>(zeros(1))
__global__ void meet(unsigned* arrived) {
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) {}
    }
    __syncthreads();
}

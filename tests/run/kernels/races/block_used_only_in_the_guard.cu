// launch: k<<<4, 32>>>(counting(100), zeros(100), 100)
// test error: race
// test says: does not use `blockIdx.x`
__global__ void k(const int* in, int* out, int n) {
    if (blockIdx.x * blockDim.x + threadIdx.x < n) out[threadIdx.x] = 2 * in[threadIdx.x];
}

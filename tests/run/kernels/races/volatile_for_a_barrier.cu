// launch: k<<<1, 128>>>(counting(128), zeros(1))
// test error: race at *total +=
// test says: `__syncthreads()`
__global__ void k(const int* in, int* total) {
    __shared__ volatile int of_warp[4];
    int sum = in[threadIdx.x];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
    if (threadIdx.x == 127) {
        for (int warp = 0; warp < blockDim.x / 32; warp++) *total += of_warp[warp];
    }
}

// Repair: sums[b] is the sum of block b's elements. The answer is right, but slow.
// Make the threads sum the block together, with no bank conflict.
// The launch has just enough blocks of 256 threads for n elements.
// Limit: on average, at least 16 of a warp's 32 lanes are active.
extern "C" __global__ void block_sums(const int* in, int* sums, int n) {
    __shared__ int partial[256];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();

    for (int step = 1; step < 256; step *= 2) {
        int left = 2 * step * t;
        if (left < 256) {
            partial[left] += partial[left + step];
        }
        __syncthreads();
    }
    if (t == 0) {
        sums[blockIdx.x] = partial[0];
    }
}

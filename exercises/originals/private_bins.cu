// Repair: add to counts[b] how many of the n trees have an age in decade b. Ages are
// from 0 to 399, and 37 is in decade 3. Each block counts in shared memory first.
// There are three mistakes. The grid has any number of blocks, of 32 to 256 threads.
const int BINS = 40;

extern "C" __global__ void count_decades(const int* ages, int* counts, int n) {
    __shared__ int bins[BINS];
    if (threadIdx.x < BINS) {
        bins[threadIdx.x] = 0;
    }
    __syncthreads();

    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        atomicAdd(&bins[ages[i] / 10], 1);
    }

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        counts[bin] += bins[bin];
    }
}

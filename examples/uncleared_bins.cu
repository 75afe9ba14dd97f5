// launch: count_digits<<<1, 8>>>([3, 1, 4, 1, 5, 1, 2, 6], zeros(8))
extern "C" __global__ void count_digits(const int* digits, int* counts) {
    __shared__ int bins[8];
    int t = threadIdx.x;
    atomicAdd(&bins[digits[t]], 1);
    __syncthreads();
    atomicAdd(&counts[t], bins[t]);
}

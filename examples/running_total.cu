// launch: running_total<<<1, 8>>>([3, 1, 4, 1, 5, 9, 2, 6], output(8))

// Each result is the sum of the inputs up to its own: a prefix sum, or scan.
// Step through the picture. Then remove a barrier, and see who races.
extern "C" __global__ void running_total(const int* in, int* out) {
    __shared__ int sums[8];
    int t = threadIdx.x;
    sums[t] = in[t];
    __syncthreads();

    for (int reach = 1; reach < 8; reach *= 2) {
        int earlier = t >= reach ? sums[t - reach] : 0;
        __syncthreads();
        sums[t] += earlier;
        __syncthreads();
    }
    out[t] = sums[t];
}

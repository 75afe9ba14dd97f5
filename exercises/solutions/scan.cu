extern "C" __global__ void scan(const int* in, int* out, int n) {
    __shared__ int totals[256];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    totals[t] = i < n ? in[i] : 0;
    __syncthreads();

    for (int distance = 1; distance < blockDim.x; distance *= 2) {
        int earlier = t >= distance ? totals[t - distance] : 0;
        __syncthreads(); // everyone has read
        totals[t] += earlier;
        __syncthreads(); // everyone has written
    }
    if (i < n) {
        out[i] = totals[t];
    }
}

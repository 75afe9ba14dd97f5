// test values: sums = 102 98 94 90
// test values: padded = 0 1 2 0 4 5 6 0
// launch: two_stages<<<1, 4>>>(counting(16), sums = output(4), 4)
// launch: pad<<<1, 2>>>(counting(8), padded = output(8))
#include <cuda_pipeline.h>
__global__ void two_stages(const float* x, float* sums, int tiles) {
    __shared__ float tile[2][4];
    int t = threadIdx.x;
    float sum = 66;
    __pipeline_memcpy_async(&tile[0][t], &x[t], 4);
    __pipeline_commit();
    for (int k = 0; k < tiles; k++) {
        if (k + 1 < tiles) __pipeline_memcpy_async(&tile[(k + 1) % 2][t], &x[4 * (k + 1) + t], 4);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += tile[k % 2][3 - t];
        __syncthreads();
    }
    sums[t] = sum;
}
__global__ void pad(const float* x, float* padded) {
    __shared__ __align__(16) float tile[8];
    int start = 4 * threadIdx.x;
    __pipeline_memcpy_async(&tile[start], &x[start], 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    for (int k = start; k < start + 4; k++) padded[k] = tile[k];
}

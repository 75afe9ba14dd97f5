// test error: unwritten-read at (&second[t]
// launch: stage<<<1, 32>>>(random(64), output(32))
#include <cuda_pipeline.h>
__global__ void stage(const float* x, float* y) {
    __shared__ float first[32], second[32];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&first[t], &x[t], 4);
    __pipeline_commit();
    __pipeline_memcpy_async(&second[t], &x[32 + t], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    y[t] = first[t] + second[t];
}

// test error: unwritten-read at __pipeline_memcpy_async
// test says: read before an asynchronous copy has finished
// launch: stage<<<1, 32>>>(random(32), output(32))
#include <cuda_pipeline.h>
__global__ void stage(const float* x, float* y) {
    __shared__ float tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &x[threadIdx.x], 4);
    __pipeline_commit();
    __syncthreads();
    y[threadIdx.x] = tile[31 - threadIdx.x];
}

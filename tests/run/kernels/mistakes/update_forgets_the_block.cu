// test error: race at y[i] *= 2.0f
// test says: index it by `blockIdx.x * blockDim.x + threadIdx.x`
// launch: twice<<<4, 64>>>(random(256), 256)
__global__ void twice(float* y, int n) {
    int i = threadIdx.x;
    if (i < n) {
        y[i] *= 2.0f;
    }
}

// test error: race at y[i] += a * x[i]
// test says: in a loop step by `gridDim.x * blockDim.x`
// launch: saxpy<<<4, 64>>>(2.0, random(1000), random(1000), 1000)
__global__ void saxpy(float a, const float* x, float* y, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x) {
        y[i] += a * x[i];
    }
}

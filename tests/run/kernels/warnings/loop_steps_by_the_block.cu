// test warning: benign-race at out[i] = a[i] + b[i]
// test says: in a loop step by `gridDim.x * blockDim.x`
// launch: add<<<4, 256>>>([1; 5000], [2; 5000], output(5000), 5000)
__global__ void add(const float* a, const float* b, float* out, int n) {
    size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = thread; i < n; i += blockDim.x) {
        out[i] = a[i] + b[i];
    }
}

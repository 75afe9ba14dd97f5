// test error: race at out[i] = first
// test says: in a loop step by `gridDim.x * blockDim.x`
// launch: stamp<<<4, 64>>>(output(1000), 1000)
__global__ void stamp(int* out, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = first; i < n; i += blockDim.x) {
        out[i] = first;
    }
}

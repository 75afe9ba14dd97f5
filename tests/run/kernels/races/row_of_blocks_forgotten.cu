// launch: k<<<(2, 2), (4, 4)>>>(counting(8, 8), zeros(8, 8), 8)
// test error: race at out[y * width
// test says: does not use `blockIdx.y`
__global__ void k(const float* in, float* out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = threadIdx.y;
    out[y * width + x] = -in[y * width + x];
}

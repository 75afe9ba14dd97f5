// launch: fill<<<(2, 2), (16, 16)>>>(zeros(640), 32, 20)
// test error: out-of-bounds at out[y
// test never says: never ran
// test says: guard every axis
__global__ void fill(float* out, int width, int height) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < width) out[y * width + x] = x;
}

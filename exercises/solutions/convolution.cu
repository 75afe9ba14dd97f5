__constant__ float filter[5][5];

extern "C" __global__ void convolve(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    float sum = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int column = x + dx;
            int row = y + dy;
            if (column >= 0 && column < width && row >= 0 && row < height) {
                sum += filter[dy + 2][dx + 2] * in[row * width + column];
            }
        }
    }
    out[y * width + x] = sum;
}

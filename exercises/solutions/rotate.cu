extern "C" __global__ void rotate(const float* in, float* out,
                                  int width, int height) {
    __shared__ float tile[32][33];
    int x = threadIdx.x;
    int left = blockIdx.x * 32;
    int top = blockIdx.y * 32;

    for (int y = threadIdx.y; y < 32; y += 8) {
        if (left + x < width && top + y < height) {
            tile[y][x] = in[(top + y) * width + left + x];
        }
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8) {
        if (left + y < width && top + x < height) {
            int row = width - 1 - (left + y);
            out[row * height + top + x] = tile[x][y];
        }
    }
}

// Finish: out[y][x] is a weighted sum of the 5 x 5 pixels around in[y][x]. The pixel at
// (x + dx, y + dy) has the weight filter[dy + 2][dx + 2]. Outside the image, a pixel
// counts as 0. The launch has a thread for each pixel, and perhaps spare ones.
__constant__ float filter[5][5];

extern "C" __global__ void convolve(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    float sum = filter[2][2] * in[y * width + x]; // only the middle pixel so far
    out[y * width + x] = sum;
}

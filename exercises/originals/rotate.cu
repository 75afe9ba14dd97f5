// Repair: `in` has `height` rows of `width` floats. Rotate it 90 degrees to the left,
// so that its last column becomes the first row of `out`. The answer is right, but
// each warp writes down a column. Read and write along rows, with no bank conflict.
// Blocks are 32 x 8, and the grid has one for each 32 x 32 tile of `in`.
// Limit: one access by a warp may touch at most 3 sectors more than it needs.
extern "C" __global__ void rotate(const float* in, float* out,
                                  int width, int height) {
    int x = threadIdx.x;
    int left = blockIdx.x * 32;
    int top = blockIdx.y * 32;

    for (int y = threadIdx.y; y < 32; y += 8) {
        if (left + x < width && top + y < height) {
            int row = width - 1 - (left + x);
            out[row * height + top + y] = in[(top + y) * width + left + x];
        }
    }
}

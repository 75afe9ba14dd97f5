// Repair: `in` has `height` rows of `width` floats. `out` has `width` rows of
// `height`, and its row x is column x of `in`. The answer is right, but each warp
// writes down a column. Make the reads and the writes both run along rows.
// Blocks are 32 x 32, and the grid has just enough of them to cover `in`.
// Limit: one access by a warp may touch at most 3 sectors more than it needs.
extern "C" __global__ void transpose(const float* in, float* out,
                                     int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        out[x * height + y] = in[y * width + x];
    }
}

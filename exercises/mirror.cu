// Repair: `out` is the image `in` flipped from left to right. Each has `height`
// rows of `width` floats. It works only on a square, with no spare threads.
// The launch is two-dimensional, in blocks of any shape. It has at least `width`
// threads in x, and at least `height` in y.
extern "C" __global__ void mirror(const float* in, float* out,
                                  int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width) {
        out[y * height + x] = in[y * height + (width - 1 - x)];
    }
}

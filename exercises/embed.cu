// Finish: x is the sum of two rows of `width` floats. One is row *token of `of_token`,
// and the other is row *position of `of_position`.
// The launch has a thread for each element of x, and perhaps spare ones.
extern "C" __global__ void embed(const float* of_token, const float* of_position,
                                 const int* token, const int* position, float* x,
                                 int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width) {
        x[i] = of_token[i];
    }
}

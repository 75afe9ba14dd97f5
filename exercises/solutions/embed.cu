extern "C" __global__ void embed(const float* of_token, const float* of_position,
                                 const int* token, const int* position, float* x,
                                 int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width) {
        x[i] = of_token[*token * width + i] + of_position[*position * width + i];
    }
}

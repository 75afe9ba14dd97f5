// launch: halve<<<1, (4, 2)>>>(counting(6, 4), output(3, 2), 3, 2)
// expect: out == [[3.5, 5.5, 7.5], [15.5, 17.5, 19.5]]
extern "C" __global__ void halve(const float* in, float* out,
                                 int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int top = 2 * y * width + 2 * x;
        int bottom = top + 2 * width;
        float sum = in[top] + in[top + 1];
        sum += in[bottom] + in[bottom + 1];
        out[y * width + x] = sum / 4.0f;
    }
}

// launch: softmax<<<1, 2>>>([[1, 2, 3], [101, 102, 103]], output(3, 2), 3)
extern "C" __global__ void softmax(const float* x, float* out, int width) {
    int start = threadIdx.x * width;
    float total = 0;
    for (int column = 0; column < width; column++) {
        total += expf(x[start + column]);
    }
    for (int column = 0; column < width; column++) {
        out[start + column] = expf(x[start + column]) / total;
    }
}

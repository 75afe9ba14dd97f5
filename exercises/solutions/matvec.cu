extern "C" __global__ void matvec(const float* weights, const float* x,
                                  const float* bias, float* out, int rows,
                                  int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows) {
        return;
    }
    float sum = 0;
    for (int i = lane; i < columns; i += 32) {
        sum += weights[row * columns + i] * x[i];
    }
    for (int half = 16; half > 0; half /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, half);
    }
    if (lane == 0) {
        out[row] = sum + bias[row];
    }
}

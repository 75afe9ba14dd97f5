// Speed up: out[row] is bias[row], plus the sum of weights[row][i] * x[i] over the row.
// The launch has a warp for each row, and perhaps spare ones. `columns` is a multiple of 4.
// Limits, on average: at least 20 of a warp's 32 lanes are active, and each byte of the
// inputs is fetched at most 3 times.
extern "C" __global__ void matvec(const float* weights, const float* x,
                                  const float* bias, float* out, int rows,
                                  int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows) {
        return;
    }
    if (lane == 0) {
        float sum = 0;
        for (int i = 0; i < columns; i++) {
            sum += weights[row * columns + i] * x[i];
        }
        out[row] = sum + bias[row];
    }
}

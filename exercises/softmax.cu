// Repair: each warp turns one row of scores into its softmax. There are two mistakes.
// A score may be any number from -1000 to 1000, and a row may have any length.
// The launch has a warp for each row, and perhaps spare ones.
#include <math.h>

// All 32 lanes must call this, and all of them get the sum.
__device__ float warp_sum(float value) {
    for (int bit = 16; bit > 0; bit /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, bit);
    }
    return value;
}

__device__ float warp_max(float value) {
    for (int bit = 16; bit > 0; bit /= 2) {
        value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, bit));
    }
    return value;
}

extern "C" __global__ void softmax(const float* x, float* out, int rows, int width) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows || lane >= width) {
        return;
    }
    int start = row * width;
    float peak = 0;
    for (int column = lane; column < width; column += 32) {
        peak = fmaxf(peak, x[start + column]);
    }
    peak = warp_max(peak);
    float total = 0;
    for (int column = lane; column < width; column += 32) {
        total += expf(x[start + column] - peak);
    }
    total = warp_sum(total);
    for (int column = lane; column < width; column += 32) {
        out[start + column] = expf(x[start + column] - peak) / total;
    }
}

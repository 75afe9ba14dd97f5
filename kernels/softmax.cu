// Four ways to work out the softmax of each row of a matrix. All but the first need
// a block size that is a multiple of 32. The last two need a block for each row.

// launch: softmax_thread<<<1, 64>>>(random(1024, 64, -5..5), output(1024, 64), 64, 1024)
// launch: softmax_warp<<<8, 256>>>(random(1024, 64, -5..5), output(1024, 64), 64, 1024)
// launch: softmax_registers<<<64, 64>>>(random(1024, 64, -5..5), output(1024, 64), 64, 1024)
// launch: softmax_online<<<64, 64>>>(random(1024, 64, -5..5), output(1024, 64), 64, 1024)

#include <float.h>
#include <math.h>

// ANCHOR: thread
extern "C" __global__ void softmax_thread(const float* x, float* out, int rows,
                                          int width) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) {
        return;
    }
    int start = row * width;
    float peak = -INFINITY;
    for (int column = 0; column < width; column++) {
        peak = fmaxf(peak, x[start + column]);
    }
    float total = 0;
    for (int column = 0; column < width; column++) {
        total += expf(x[start + column] - peak);
    }
    for (int column = 0; column < width; column++) {
        out[start + column] = expf(x[start + column] - peak) / total;
    }
}
// ANCHOR_END: thread

// ANCHOR: warp_sum
// All 32 lanes must call this, and all of them get the sum.
__device__ float warp_sum(float value) {
    for (int bit = 16; bit > 0; bit /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, bit);
    }
    return value;
}
// ANCHOR_END: warp_sum

__device__ float warp_max(float value) {
    for (int bit = 16; bit > 0; bit /= 2) {
        value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, bit));
    }
    return value;
}

// ANCHOR: warp
extern "C" __global__ void softmax_warp(const float* x, float* out, int rows,
                                        int width) {
    int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows) {
        return; // the whole warp leaves together
    }
    int start = row * width;
    float peak = -INFINITY;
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
// ANCHOR_END: warp

// ANCHOR: block_sum
// Every thread of the block must call this, and all of them get the sum.
__device__ float block_sum(float value) {
    __shared__ float of_warp[32];
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    __syncthreads(); // an earlier call may still be reading
    if (lane == 0) {
        of_warp[threadIdx.x / 32] = value;
    }
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? of_warp[lane] : 0);
}
// ANCHOR_END: block_sum

__device__ float block_max(float value) {
    __shared__ float of_warp[32];
    int lane = threadIdx.x % 32;
    value = warp_max(value);
    __syncthreads();
    if (lane == 0) {
        of_warp[threadIdx.x / 32] = value;
    }
    __syncthreads();
    return warp_max(lane < blockDim.x / 32 ? of_warp[lane] : -INFINITY);
}

// ANCHOR: registers
const int EACH = 16; // so a block needs a thread for every 16 columns

extern "C" __global__ void __launch_bounds__(1024)
softmax_registers(const float* x, float* out, int rows, int width) {
    int start = blockIdx.x * width;
    float mine[EACH];
    float peak = -INFINITY;
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        int column = k * blockDim.x + threadIdx.x;
        mine[k] = column < width ? x[start + column] : -INFINITY;
        peak = fmaxf(peak, mine[k]);
    }
    peak = block_max(peak);
    float total = 0;
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        mine[k] = expf(mine[k] - peak);
        total += mine[k];
    }
    float scale = 1 / block_sum(total);
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        int column = k * blockDim.x + threadIdx.x;
        if (column < width) {
            out[start + column] = mine[k] * scale;
        }
    }
}
// ANCHOR_END: registers

// ANCHOR: online
extern "C" __global__ void softmax_online(const float* x, float* out, int rows,
                                          int width) {
    int start = blockIdx.x * width;
    float peak = -FLT_MAX;
    float total = 0;
    for (int column = threadIdx.x; column < width; column += blockDim.x) {
        float value = x[start + column];
        float higher = fmaxf(peak, value);
        total = total * expf(peak - higher) + expf(value - higher);
        peak = higher;
    }
    float row_peak = block_max(peak);
    float scale = 1 / block_sum(total * expf(peak - row_peak));
    for (int column = threadIdx.x; column < width; column += blockDim.x) {
        out[start + column] = expf(x[start + column] - row_peak) * scale;
    }
}
// ANCHOR_END: online

// The softmax of a row of 4,096 equal scores. Each share should be 1 / 4096, or 0.000244.

// launch: sum_in_half<<<1, 1>>>(zeros(4096), in_half = output(4096), 4096)
// launch: sum_in_float<<<1, 1>>>(zeros(4096), in_float = output(4096), 4096)

#include <cuda_fp16.h>

// ANCHOR: both
extern "C" __global__ void sum_in_half(const half* x, half* out, int width) {
    half total = 0;
    for (int i = 0; i < width; i++) {
        total += hexp(x[i]);
    }
    for (int i = 0; i < width; i++) {
        out[i] = hexp(x[i]) / total;
    }
}

extern "C" __global__ void sum_in_float(const half* x, half* out, int width) {
    float total = 0;
    for (int i = 0; i < width; i++) {
        total += expf(__half2float(x[i]));
    }
    for (int i = 0; i < width; i++) {
        out[i] = __float2half(expf(__half2float(x[i])) / total);
    }
}
// ANCHOR_END: both

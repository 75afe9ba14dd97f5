// Adds up a row's powers in both types. The row is its peak, and 300 scores that are 8 lower.

// launch: add_powers<<<1, 1>>>([-8; 300], totals = output(2), 300)

#include <cuda_fp16.h>

// ANCHOR: both
extern "C" __global__ void add_powers(const half* below_peak, float* totals, int n) {
    half in_half = 1; // the peak's own power
    float in_float = 1;
    for (int i = 0; i < n; i++) {
        float power = expf((float)below_peak[i]);
        in_half += (half)power;
        in_float += power;
    }
    totals[0] = in_half;
    totals[1] = in_float;
}
// ANCHOR_END: both

// The softmax of three scores, which are stored as floats and then as halves.

// launch: softmax<float><<<1, 1>>>([100.03, 100.47, 101.22], as_floats = output(3))
// launch: softmax<half><<<1, 1>>>([100.03, 100.47, 101.22], as_halves = output(3))

#include <cuda_fp16.h>

// ANCHOR: stored
template <class Stored>
__global__ void softmax(const Stored* x, Stored* out) {
    float peak = x[2]; // the largest of these three
    float total = 0;
    for (int i = 0; i < 3; i++) {
        total += expf((float)x[i] - peak);
    }
    for (int i = 0; i < 3; i++) {
        out[i] = expf((float)x[i] - peak) / total;
    }
}
// ANCHOR_END: stored

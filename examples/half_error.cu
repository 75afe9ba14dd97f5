// The softmax of three scores, which are stored as floats and then as halves.

// launch: with_floats<<<1, 1>>>([100.03, 100.47, 101.22], as_floats = output(3))
// launch: with_halves<<<1, 1>>>([100.03, 100.47, 101.22], as_halves = output(3))

#include <cuda_fp16.h>

// ANCHOR: stored
template <class Stored>
__device__ void softmax(const Stored* x, Stored* out) {
    float peak = x[2]; // the largest of these three
    float powers[3];
    float total = 0;
    for (int i = 0; i < 3; i++) {
        powers[i] = expf((float)x[i] - peak);
        total += powers[i];
    }
    for (int i = 0; i < 3; i++) {
        out[i] = powers[i] / total;
    }
}

extern "C" __global__ void with_floats(const float* x, float* out) {
    softmax(x, out);
}

extern "C" __global__ void with_halves(const half* x, half* out) {
    softmax(x, out);
}
// ANCHOR_END: stored

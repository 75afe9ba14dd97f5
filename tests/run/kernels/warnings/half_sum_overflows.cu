// test warning: overflow at squares += x[c]
// test says: overflow to infinity
// test values: y = 0 0 0 0
// launch: rms<<<1, 4>>>([150, 160, 170, 180], output(4), 4)
#include <cuda_fp16.h>
__global__ void rms(const half* x, half* y, int n) {
    half squares = 0.f;
    for (int c = 0; c < n; c++) squares += x[c] * x[c];
    y[threadIdx.x] = x[threadIdx.x] * hrsqrt(squares / (half)(float)n);
}

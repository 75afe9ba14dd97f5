// Finish: *best is the index of the largest of the n elements. If several are equal, take
// the first. There is one block, whose size is a power of two from 32 to 1024.
// Limit, on average: each byte of the input is fetched at most 2 times.
#include <math.h>

extern "C" __global__ void argmax(const float* x, int* best, int n) {
    __shared__ float peaks[1024];
    __shared__ int places[1024];
    int t = threadIdx.x;
    float peak = -INFINITY;
    int place = 0;
    for (int i = t; i < n; i += blockDim.x) {
        if (x[i] > peak) {
            peak = x[i];
            place = i;
        }
    }
    peaks[t] = peak;
    places[t] = place;
    __syncthreads();

    // Combine the threads' results here.

    if (t == 0) {
        *best = places[0];
    }
}

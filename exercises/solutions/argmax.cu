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

    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) {
            int other = t + half;
            bool is_tie = peaks[other] == peaks[t];
            if (peaks[other] > peaks[t] || (is_tie && places[other] < places[t])) {
                peaks[t] = peaks[other];
                places[t] = places[other];
            }
        }
        __syncthreads();
    }
    if (t == 0) {
        *best = places[0];
    }
}

// Five ways to waste a GPU, each beside the same work done well.

// launch: nearest_by_point<<<4, 256>>>(random(32768), random(32), output(1024), 1024)
// launch: nearest_by_coordinate<<<4, 256>>>(random(32768), random(32), output(1024), 1024)
// launch: walk_alternate<<<4, 256>>>(random(1024), output(1024), 1024)
// launch: walk_by_warp<<<4, 256>>>(random(1024), output(1024), 1024)
// launch: digits_by_thread<<<4, 256>>>(random(65536), output(1024), 1024)
// launch: digits_by_digit<<<4, 256>>>(random(65536), output(1024), 1024)
// launch: digits_local<<<4, 256>>>(random(65536), output(1024), 1024)
// launch: settle_double<<<4, 256>>>(random(1024), output(1024), 1024)
// launch: settle_float<<<4, 256>>>(random(1024), output(1024), 1024)

// ANCHOR: by_point
const int DIMENSIONS = 32;

extern "C" __global__ void nearest_by_point(const float* points, const float* query,
                                            float* distances, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float sum = 0.0f;
        for (int d = 0; d < DIMENSIONS; d++) {
            float coordinate = points[i * DIMENSIONS + d];
            float difference = coordinate - query[d];
            sum += difference * difference;
        }
        distances[i] = sum;
    }
}
// ANCHOR_END: by_point

extern "C" __global__ void nearest_by_coordinate(const float* points,
                                                 const float* query,
                                                 float* distances, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float sum = 0.0f;
        for (int d = 0; d < DIMENSIONS; d++) {
            // ANCHOR: by_coordinate
            float coordinate = points[d * n + i];
            // ANCHOR_END: by_coordinate
            float difference = coordinate - query[d];
            sum += difference * difference;
        }
        distances[i] = sum;
    }
}

// ANCHOR: walk
const int STEPS = 256;

__device__ float walk(float x, bool goes_up) {
    if (goes_up) {
        for (int step = 0; step < STEPS; step++) {
            x = x * 1.001f + 0.5f;
        }
    } else {
        for (int step = 0; step < STEPS; step++) {
            x = x * 0.999f - 0.5f;
        }
    }
    return x;
}

extern "C" __global__ void walk_alternate(const float* x, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = walk(x[i], i % 2 == 0);
    }
}
// ANCHOR_END: walk

extern "C" __global__ void walk_by_warp(const float* x, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // ANCHOR: by_warp
        out[i] = walk(x[i], i / 32 % 2 == 0);
        // ANCHOR_END: by_warp
    }
}

// ANCHOR: local
const int SAMPLES = 64; // for each thread
const int DIGITS = 32;

// How often the commonest last digit, in base 32, occurs among a thread's samples.
extern "C" __global__ void digits_local(const unsigned* samples, int* most, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int counts[DIGITS] = {};
        int best = 0;
        for (int s = 0; s < SAMPLES; s++) {
            int digit = samples[s * n + i] % DIGITS;
            counts[digit] += 1;
            best = max(best, counts[digit]);
        }
        most[i] = best;
    }
}
// ANCHOR_END: local

const int BLOCK = 256; // must equal BLOCK_SIZE on the host

extern "C" __global__ void digits_by_thread(const unsigned* samples, int* most, int n) {
    // ANCHOR: by_thread
    __shared__ int counts[BLOCK][DIGITS];
    int t = threadIdx.x;
    // ANCHOR_END: by_thread
    int i = blockIdx.x * blockDim.x + t;
    if (i < n) {
        for (int digit = 0; digit < DIGITS; digit++) {
            counts[t][digit] = 0;
        }
        int best = 0;
        for (int s = 0; s < SAMPLES; s++) {
            int digit = samples[s * n + i] % DIGITS;
            counts[t][digit] += 1;
            best = max(best, counts[t][digit]);
        }
        most[i] = best;
    }
}

extern "C" __global__ void digits_by_digit(const unsigned* samples, int* most, int n) {
    // ANCHOR: by_digit
    __shared__ int counts[DIGITS][BLOCK];
    // ANCHOR_END: by_digit
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    if (i < n) {
        for (int digit = 0; digit < DIGITS; digit++) {
            counts[digit][t] = 0;
        }
        int best = 0;
        for (int s = 0; s < SAMPLES; s++) {
            int digit = samples[s * n + i] % DIGITS;
            counts[digit][t] += 1;
            best = max(best, counts[digit][t]);
        }
        most[i] = best;
    }
}

// ANCHOR: double
extern "C" __global__ void settle_double(const float* x, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float value = x[i];
        for (int step = 0; step < STEPS; step++) {
            value = value * 0.99 + 0.3;
        }
        out[i] = value;
    }
}
// ANCHOR_END: double

extern "C" __global__ void settle_float(const float* x, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float value = x[i];
        for (int step = 0; step < STEPS; step++) {
            value = value * 0.99f + 0.3f;
        }
        out[i] = value;
    }
}

// Four ways to count how often each value occurs among n bytes. Each adds to its 256
// counts, which the host must clear first.

// launch: histogram_global<<<2, 256>>>(random(65536, 0..256, seed = 1), zeros(256), 65536)
// launch: histogram_private<<<2, 256>>>(random(65536, 0..256, seed = 1), zeros(256), 65536)
// launch: histogram_wide<<<2, 256>>>(random(65536, 0..256, seed = 1), zeros(256), 65536)
// launch: histogram_lanes<<<2, 256>>>(random(65536, 0..256, seed = 1), zeros(256), 65536)

// ANCHOR: global
extern "C" __global__ void histogram_global(const unsigned char* x, unsigned* counts,
                                            int n) {
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        atomicAdd(&counts[x[i]], 1);
    }
}
// ANCHOR_END: global

// ANCHOR: private
const int BINS = 256;

extern "C" __global__ void histogram_private(const unsigned char* x, unsigned* counts,
                                             int n) {
    __shared__ unsigned bins[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        bins[bin] = 0;
    }
    __syncthreads();

    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        atomicAdd(&bins[x[i]], 1);
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        atomicAdd(&counts[bin], bins[bin]);
    }
}
// ANCHOR_END: private

// ANCHOR: wide
// Calls `count` for each of this thread's bytes, and loads 16 of them at a time.
template <class Count>
__device__ void for_each_byte(const unsigned char* x, int n, Count count) {
    const uint4* sixteens = (const uint4*)x;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
#pragma unroll 2
    for (int i = first; i < n / 16; i += threads) {
        uint4 sixteen = sixteens[i];
        for (int shift = 0; shift < 32; shift += 8) {
            count(sixteen.x >> shift & 255);
            count(sixteen.y >> shift & 255);
            count(sixteen.z >> shift & 255);
            count(sixteen.w >> shift & 255);
        }
    }
    for (int i = first; i < n % 16; i += threads) {
        count(x[n - 1 - i]); // the last few
    }
}
// ANCHOR_END: wide

extern "C" __global__ void histogram_wide(const unsigned char* x, unsigned* counts,
                                          int n) {
    __shared__ unsigned bins[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        bins[bin] = 0;
    }
    __syncthreads();

    for_each_byte(x, n, [&](unsigned value) { atomicAdd(&bins[value], 1); });
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        atomicAdd(&counts[bin], bins[bin]);
    }
}

// ANCHOR: lanes
extern "C" __global__ void histogram_lanes(const unsigned char* x, unsigned* counts,
                                           int n) {
    __shared__ unsigned bins[BINS][32]; // a column, and so a bank, for each lane
    int lane = threadIdx.x % 32;
    for (int i = threadIdx.x; i < BINS * 32; i += blockDim.x) {
        bins[i / 32][i % 32] = 0;
    }
    __syncthreads();

    for_each_byte(x, n, [&](unsigned value) { atomicAdd(&bins[value][lane], 1); });
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        unsigned total = 0;
        for (int step = 0; step < 32; step++) {
            total += bins[bin][(lane + step) % 32]; // each lane starts in its own bank
        }
        atomicAdd(&counts[bin], total);
    }
}
// ANCHOR_END: lanes

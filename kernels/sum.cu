// Chapter 11's best sum, and two steps on from it. Each adds its sum to *total, which
// the host must clear first.

// launch: sum_loop<<<8, 256>>>([1; 65536], zeros(1), 65536)
// launch: sum_wide<<<8, 256>>>([1; 65536], zeros(1), 65536)
// launch: sum_unrolled<<<8, 256>>>([1; 65536], zeros(1), 65536)

const int BLOCK = 256; // must equal BLOCK_SIZE on the host

// All 32 lanes must call this. Only lane 0 gets the whole sum.
__device__ unsigned warp_sum(unsigned value) {
    for (int half = 16; half > 0; half /= 2) {
        value += __shfl_down_sync(0xffffffff, value, half);
    }
    return value;
}

// Every thread of the block must call this.
__device__ void add_block_to_total(unsigned value, unsigned* total) {
    __shared__ unsigned warp_sums[BLOCK / 32];
    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (lane == 0) {
        warp_sums[warp] = value;
    }
    __syncthreads();
    if (warp == 0) {
        value = warp_sum(lane < BLOCK / 32 ? warp_sums[lane] : 0);
        if (lane == 0) {
            atomicAdd(total, value);
        }
    }
}

extern "C" __global__ void sum_loop(const unsigned* x, unsigned* total, int n) {
    size_t threads = gridDim.x * blockDim.x;
    unsigned mine = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        mine += x[i];
    }
    add_block_to_total(mine, total);
}

// ANCHOR: wide
extern "C" __global__ void sum_wide(const unsigned* x, unsigned* total, int n) {
    const uint4* fours = (const uint4*)x;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    unsigned mine = 0;
    for (int i = first; i < n / 4; i += threads) {
        uint4 four = fours[i];
        mine += four.x + four.y + four.z + four.w;
    }
    if (first < n % 4) {
        mine += x[n - 1 - first]; // the last one, two or three
    }
    add_block_to_total(mine, total);
}
// ANCHOR_END: wide

extern "C" __global__ void sum_unrolled(const unsigned* x, unsigned* total, int n) {
    const uint4* fours = (const uint4*)x;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    unsigned mine = 0;
    // ANCHOR: unrolled
#pragma unroll 4
    for (int i = first; i < n / 4; i += threads) {
        uint4 four = fours[i];
        mine += four.x + four.y + four.z + four.w;
    }
    // ANCHOR_END: unrolled
    if (first < n % 4) {
        mine += x[n - 1 - first];
    }
    add_block_to_total(mine, total);
}

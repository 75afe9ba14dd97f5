// Four right ways to add up an array. Each adds its sum to *total, which the host
// must clear first.

// ANCHOR: atomic
extern "C" __global__ void sum_atomic(const unsigned* x, unsigned* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, x[i]);
    }
}
// ANCHOR_END: atomic

// ANCHOR: shared_load
const int BLOCK = 256; // must equal BLOCK_SIZE on the host

extern "C" __global__ void sum_shared(const unsigned* x, unsigned* total, int n) {
    __shared__ unsigned partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? x[i] : 0;
    __syncthreads();
    // ANCHOR_END: shared_load

    // ANCHOR: shared_tree
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) {
            partial[t] += partial[t + half];
        }
        __syncthreads();
    }
    if (t == 0) {
        atomicAdd(total, partial[0]);
    }
}
// ANCHOR_END: shared_tree

// ANCHOR: warp_sum
// All 32 lanes must call this. Only lane 0 gets the whole sum.
__device__ unsigned warp_sum(unsigned value) {
    for (int half = 16; half > 0; half /= 2) {
        value += __shfl_down_sync(0xffffffff, value, half);
    }
    return value;
}
// ANCHOR_END: warp_sum

// ANCHOR: shuffle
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

extern "C" __global__ void sum_shuffle(const unsigned* x, unsigned* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    add_block_to_total(i < n ? x[i] : 0, total);
}
// ANCHOR_END: shuffle

// ANCHOR: loop
extern "C" __global__ void sum_loop(const unsigned* x, unsigned* total, int n) {
    size_t threads = gridDim.x * blockDim.x;
    unsigned mine = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        mine += x[i];
    }
    add_block_to_total(mine, total);
}
// ANCHOR_END: loop

// sum_atomic for floats: no update is lost, but their order is not fixed.
extern "C" __global__ void sum_floats(const float* x, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, x[i]);
    }
}

// Ways for a warp to touch memory, one to a kernel. Guess a kernel's sectors or bank
// conflicts, and then ask the profile. A test holds each to a GPU's own counters.

// launch: in_order<<<4, 256>>>(counting(36000), zeros(36000))
// launch: one_along<<<4, 256>>>(counting(36000), zeros(36000))
// launch: every_second<<<4, 256>>>(counting(36000), zeros(36000))
// launch: every_third<<<4, 256>>>(counting(36000), zeros(36000))
// launch: a_sector_each<<<4, 256>>>(counting(36000), zeros(36000))
// launch: backwards<<<4, 256>>>(counting(36000), zeros(36000))
// launch: scrambled<<<4, 256>>>(counting(36000), zeros(36000))
// launch: one_for_all<<<4, 256>>>(counting(36000), zeros(36000))
// launch: part_of_a_warp<<<7, 50>>>(counting(36000), zeros(36000))
// launch: guarded<<<4, 256>>>(counting(36000), zeros(36000))
// launch: one_in_five<<<4, 256>>>(counting(36000), zeros(36000))
// launch: uneven_loop<<<4, 256>>>(counting(36000), zeros(36000))
// launch: narrow_block<<<4, (8, 8)>>>(counting(36000), zeros(36000))
// launch: bytes<<<4, 256>>>(counting(36000), zeros(36000))
// launch: doubles<<<4, 256>>>(counting(36000), zeros(36000))
// launch: fours<<<4, 256>>>(counting(4096), zeros(4096))
// launch: fours_apart<<<4, 256>>>(counting(4096), zeros(4096))
// launch: banks_in_order<<<1, 32>>>(counting(32), zeros(32))
// launch: banks_by_two<<<1, 32>>>(counting(32), zeros(32))
// launch: banks_by_twelve<<<1, 32>>>(counting(32), zeros(32))
// launch: one_bank<<<1, 32>>>(counting(32), zeros(32))
// launch: banks_padded<<<1, 32>>>(counting(32), zeros(32))
// launch: one_word<<<1, 32>>>(counting(32), zeros(32))
// launch: banks_diverged<<<1, 32>>>(counting(32), zeros(32))
// launch: banks_of_bytes<<<1, 32>>>(counting(32), zeros(32))
// launch: banks_of_doubles<<<1, 32>>>(counting(32), zeros(32))
// launch: doubles_apart<<<1, 32>>>(counting(32), zeros(32))
// launch: banks_of_fours<<<1, 32>>>(counting(32), zeros(32))
// launch: fours_in_one_bank<<<1, 32>>>(counting(32), zeros(32))

// Neighbours take neighbours.
extern "C" __global__ void in_order(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

// The same, but starting in the middle of a sector.
extern "C" __global__ void one_along(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i + 3] = in[i + 1];
}

// Half of each sector goes unused.
extern "C" __global__ void every_second(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[2 * i];
}

// A stride that is no power of two.
extern "C" __global__ void every_third(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[3 * i] = in[i];
}

// The worst case, both ways.
extern "C" __global__ void a_sector_each(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[8 * i] = in[33 * i];
}

// The order within a warp does not matter.
extern "C" __global__ void backwards(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[1023 - i];
}

// Scattered addresses.
extern "C" __global__ void scrambled(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * 77 % 1024] = in[i * i % 4099];
}

// A broadcast.
extern "C" __global__ void one_for_all(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[blockIdx.x];
}

// Each block ends with a warp of 18 threads.
extern "C" __global__ void part_of_a_warp(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

// The guard cuts a warp short.
extern "C" __global__ void guarded(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 1001) {
        out[i] = in[i];
    }
}

// Most lanes sit out.
extern "C" __global__ void one_in_five(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 5 == 0) {
        out[i] = in[i];
    }
}

// Lanes leave the loop at different turns.
extern "C" __global__ void uneven_loop(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
#pragma unroll 1
    for (int turn = 0; turn < i % 7; turn++) {
        sum += in[turn * 1024 + i];
    }
    out[i] = sum;
}

// A warp covers four rows of eight.
extern "C" __global__ void narrow_block(const float* in, float* out) {
    int i = (blockIdx.x * 8 + threadIdx.y) * 100 + threadIdx.x;
    out[i] = in[i];
}

// A warp fits in one sector.
extern "C" __global__ void bytes(const unsigned char* in, unsigned char* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[3 * i];
}

// Eight bytes to a thread.
extern "C" __global__ void doubles(const double* in, double* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 1];
}

// Sixteen bytes to a thread.
extern "C" __global__ void fours(const float4* in, float4* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

// The same, with gaps.
extern "C" __global__ void fours_apart(const float4* in, float4* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[3 * i] = in[2 * i];
}

// A bank for each lane.
extern "C" __global__ void banks_in_order(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    out[t] = tile[31 - t];
}

// Two lanes to a bank.
extern "C" __global__ void banks_by_two(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    int t = threadIdx.x;
    tile[2 * t] = in[t];
    __syncthreads();
    out[t] = tile[2 * (31 - t)];
}

// Four lanes to a bank.
extern "C" __global__ void banks_by_twelve(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    int t = threadIdx.x;
    tile[12 * t] = in[t];
    __syncthreads();
    out[t] = tile[12 * (31 - t)];
}

// All lanes in one bank.
extern "C" __global__ void one_bank(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    int t = threadIdx.x;
    tile[32 * t] = in[t];
    __syncthreads();
    out[t] = tile[32 * (31 - t)];
}

// A row of 33 spreads them out again.
extern "C" __global__ void banks_padded(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    int t = threadIdx.x;
    tile[33 * t] = in[t];
    __syncthreads();
    out[t] = tile[33 * (31 - t)];
}

// Lanes that want the same word share one pass.
extern "C" __global__ void one_word(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    int t = threadIdx.x;
    tile[32 * t] = in[t];
    __syncthreads();
    out[t] = tile[32 * (t / 8)];
}

// Only the lanes that take part can conflict.
extern "C" __global__ void banks_diverged(const float* in, float* out) {
    __shared__ float tile[33 * 32];
    int t = threadIdx.x;
    tile[16 * t] = in[t];
    __syncthreads();
    if (t % 3 == 0) {
        out[t] = tile[16 * (31 - t)];
    }
}

// Four bytes share a word.
extern "C" __global__ void banks_of_bytes(const unsigned char* in, unsigned char* out) {
    __shared__ unsigned char tile[4096];
    int t = threadIdx.x;
    tile[64 * t] = in[t];
    __syncthreads();
    out[t] = tile[64 * (t / 2)];
}

// A `double` takes two banks.
extern "C" __global__ void banks_of_doubles(const double* in, double* out) {
    __shared__ double tile[1024];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    out[t] = tile[31 - t];
}

// The same, with gaps.
extern "C" __global__ void doubles_apart(const double* in, double* out) {
    __shared__ double tile[1024];
    int t = threadIdx.x;
    tile[4 * t] = in[t];
    __syncthreads();
    out[t] = tile[4 * (31 - t)];
}

// A `float4` takes four.
extern "C" __global__ void banks_of_fours(const float4* in, float4* out) {
    __shared__ float4 tile[512];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    out[t] = tile[31 - t];
}

// The same, with gaps.
extern "C" __global__ void fours_in_one_bank(const float4* in, float4* out) {
    __shared__ float4 tile[512];
    int t = threadIdx.x;
    tile[8 * t] = in[t];
    __syncthreads();
    out[t] = tile[8 * (t / 2)];
}

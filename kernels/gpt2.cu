// The kernels of GPT-2, for one token at a time. Every block size is a multiple of 32.

// launch: embed<<<1, 64>>>(random(64, 10), random(64, 8), [7], [2], output(64), 64)
// launch: layer_norm<<<1, 256>>>(random(768), [1; 768], zeros(768), output(768), 768)
// launch: matvec<<<8, 256>>>(random(768, 64), random(768), zeros(64), output(64), 64, 768)
// launch: attention<<<2, 128>>>(random(384, -1..1), random(16384, -1..1), random(16384), [99], output(128))
// launch: argmax<<<1, 64>>>(random(1003), output(1), 1003)

#include <math.h>

__device__ float warp_sum(float value) {
    for (int bit = 16; bit > 0; bit /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, bit);
    }
    return value;
}

__device__ float warp_max(float value) {
    for (int bit = 16; bit > 0; bit /= 2) {
        value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, bit));
    }
    return value;
}

// Every thread of the block must call this, and all of them get the sum.
__device__ float block_sum(float value) {
    __shared__ float of_warp[32];
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    __syncthreads(); // an earlier call may still be reading
    if (lane == 0) {
        of_warp[threadIdx.x / 32] = value;
    }
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? of_warp[lane] : 0);
}

__device__ float block_max(float value) {
    __shared__ float of_warp[32];
    int lane = threadIdx.x % 32;
    value = warp_max(value);
    __syncthreads();
    if (lane == 0) {
        of_warp[threadIdx.x / 32] = value;
    }
    __syncthreads();
    return warp_max(lane < blockDim.x / 32 ? of_warp[lane] : -INFINITY);
}

// ANCHOR: embed
extern "C" __global__ void embed(const float* of_token, const float* of_position,
                                 const int* token, const int* position, float* x,
                                 int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width) {
        x[i] = of_token[*token * width + i] + of_position[*position * width + i];
    }
}
// ANCHOR_END: embed

// The whole block works on one row.
__device__ void normalise(const float* x, const float* gain, const float* bias,
                          float* out, int width) {
    float sum = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        sum += x[i];
    }
    float mean = block_sum(sum) / width;
    float squares = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        squares += (x[i] - mean) * (x[i] - mean);
    }
    float scale = rsqrtf(block_sum(squares) / width + 1e-5f);
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        out[i] = (x[i] - mean) * scale * gain[i] + bias[i];
    }
}

extern "C" __global__ void layer_norm(const float* x, const float* gain,
                                      const float* bias, float* out, int width) {
    int start = blockIdx.x * width;
    normalise(x + start, gain, bias, out + start, width);
}

// ANCHOR: matvec
__device__ float dot(float4 p, float4 q) {
    return p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
}

// All 32 lanes must call this. n is a multiple of 4, and both arrays are aligned.
__device__ float warp_dot(const float* a, const float* b, int n) {
    float sum = 0;
#pragma unroll 6
    for (int i = threadIdx.x % 32; i < n / 4; i += 32) {
        float4 p = __ldcs(&((const float4*)a)[i]);
        float4 q = ((const float4*)b)[i];
        sum += dot(p, q);
    }
    return warp_sum(sum);
}

extern "C" __global__ void matvec(const float* weights, const float* x,
                                  const float* bias, float* out, int rows,
                                  int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (row < rows) {
        float sum = warp_dot(&weights[row * columns], x, columns);
        if (threadIdx.x % 32 == 0) {
            out[row] = sum + bias[row];
        }
    }
}
// ANCHOR_END: matvec

// ANCHOR: attention
const int HEAD = 64; // the numbers in one head's query, key or value
const int RUN = 16;  // the values that a thread loads at once

// A block for each head, with a thread for each position that the cache has room for.
extern "C" __global__ void __launch_bounds__(1024, 1)
attention(const float* qkv, float* all_keys, float* all_values, const int* position,
          float* out) {
    __shared__ float query[HEAD];
    __shared__ float powers[1024];
    __shared__ float partial[1024];
    int t = threadIdx.x;
    int room = blockDim.x;
    int now = *position;
    int width = gridDim.x * HEAD;
    float* keys = &all_keys[blockIdx.x * HEAD * room];     // HEAD rows of `room`
    float* values = &all_values[blockIdx.x * room * HEAD]; // `room` rows of HEAD

    // Add this token's key and value to the cache.
    if (t < HEAD) {
        int i = blockIdx.x * HEAD + t;
        query[t] = qkv[i];
        keys[t * room + now] = qkv[width + i];
        values[now * HEAD + t] = qkv[2 * width + i];
    }
    __syncthreads();

    // Thread t scores token t. By softmax, its share is its power over the total.
    float score = -INFINITY;
    if (t <= now) {
        float sum = 0;
#pragma unroll
        for (int i = 0; i < HEAD; i++) {
            sum += query[i] * keys[i * room + t];
        }
        score = sum / sqrtf(HEAD);
    }
    float power = expf(score - block_max(score));
    powers[t] = power;
    float total = block_sum(power); // after its barriers, all of `powers` is written

    // Mix the values. Each group of 64 threads takes RUN tokens at a time.
    float mixed = 0;
    for (int first = t / HEAD * RUN; first <= now; first += room / HEAD * RUN) {
#pragma unroll
        for (int token = first; token < first + RUN; token++) {
            float value = token <= now ? values[token * HEAD + t % HEAD] : 0;
            mixed += powers[token] * value;
        }
    }
    partial[t] = mixed;
    __syncthreads();
    if (t < HEAD) {
        for (int other = t + HEAD; other < room; other += HEAD) {
            mixed += partial[other];
        }
        out[blockIdx.x * HEAD + t] = mixed / total;
    }
}
// ANCHOR_END: attention

__device__ float gelu_of(float x) {
    return 0.5f * x * (1 + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

extern "C" __global__ void gelu(float* x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        x[i] = gelu_of(x[i]);
    }
}

extern "C" __global__ void add(float* x, const float* change, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        x[i] += change[i];
    }
}

// One block finds the index of the largest element. Of equal ones, it takes the first.
extern "C" __global__ void __launch_bounds__(1024, 1)
argmax(const float* x, int* best, int n) {
    __shared__ int first;
    float peak = -INFINITY;
    int place = 0;
    for (int start = threadIdx.x; start < n; start += RUN * blockDim.x) {
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            int i = start + k * blockDim.x;
            float value = i < n ? x[i] : -INFINITY;
            if (value > peak) {
                peak = value;
                place = i;
            }
        }
    }
    if (threadIdx.x == 0) {
        first = n - 1;
    }
    if (peak == block_max(peak)) {
        atomicMin(&first, place);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        *best = first;
    }
}

// ANCHOR: matvec_add
// matvec, and then add.
extern "C" __global__ void __launch_bounds__(256, 1)
matvec_add(const float* weights, const float* x, const float* bias, float* out,
           int rows, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (row < rows) {
        float sum = warp_dot(&weights[row * columns], x, columns);
        if (threadIdx.x % 32 == 0) {
            out[row] += sum + bias[row];
        }
    }
}
// ANCHOR_END: matvec_add

// ANCHOR: norm_matvec
const int EARLY = 6; // float4s for each lane, and so 768 weights for each warp

// layer_norm, matvec and perhaps gelu. It needs `columns` floats of shared memory.
extern "C" __global__ void __launch_bounds__(1024, 1)
norm_matvec(const float* gain, const float* norm_bias, const float* weights,
            const float* x, const float* bias, float* out, int rows, int columns,
            int with_gelu) {
    extern __shared__ __align__(16) float normed[];
    int lane = threadIdx.x % 32;
    int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int row = min(warp, rows - 1); // a spare warp must still reach the barriers
    const float* mine = &weights[row * columns];

    // These loads are in flight while the block normalises.
    float4 early[EARLY];
#pragma unroll
    for (int k = 0; k < EARLY; k++) {
        int i = k * 32 + lane;
        early[k] = i < columns / 4 ? __ldcs(&((const float4*)mine)[i]) : float4{};
    }
    float result = bias[row];
    normalise(x, gain, norm_bias, normed, columns);
    __syncthreads();

    float sum = 0;
#pragma unroll
    for (int k = 0; k < EARLY; k++) {
        int i = k * 32 + lane;
        if (i < columns / 4) {
            sum += dot(early[k], ((const float4*)normed)[i]);
        }
    }
    result += warp_sum(sum);
    int done = EARLY * 32 * 4;
    if (columns > done) { // only in a larger model
        result += warp_dot(&mine[done], &normed[done], columns - done);
    }
    if (warp < rows && lane == 0) {
        out[row] = with_gelu ? gelu_of(result) : result;
    }
}
// ANCHOR_END: norm_matvec

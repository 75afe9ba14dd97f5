// Repair: this is the model's attention, with three mistakes. The token at *position must
// attend to itself and to every earlier token. The cache's later places hold old numbers.
// The launch has a block for each head. Its size is a multiple of 64.
#include <math.h>

// All 32 lanes must call this, and all of them get the sum.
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

const int HEAD = 64; // the numbers in one head's query, key or value

// A block for each head, with a thread for each position that the cache has room for.
extern "C" __global__ void __launch_bounds__(1024)
attention(const float* qkv, float* all_keys, float* all_values, const int* position,
          float* out) {
    __shared__ float query[HEAD];
    __shared__ float shares[1024];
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

    // Thread t scores token t. The softmax of the scores gives each token's share.
    float score = 0;
    if (t < now) {
        float sum = 0;
        for (int i = 0; i < HEAD; i++) {
            sum += query[i] * keys[i * room + t];
        }
        score = sum / sqrtf(HEAD);
    }
    float power = expf(score - block_max(score));
    shares[t] = power / block_sum(power);

    // Mix the values. Each group of 64 threads takes some of the tokens.
    float mixed = 0;
    for (int token = t / HEAD; token <= now; token += room / HEAD) {
        mixed += shares[token] * values[token * HEAD + t % HEAD];
    }
    partial[t] = mixed;
    __syncthreads();
    if (t < HEAD) {
        for (int other = t + HEAD; other < room; other += HEAD) {
            mixed += partial[other];
        }
        out[blockIdx.x * HEAD + t] = mixed;
    }
}

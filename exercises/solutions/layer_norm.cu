// All 32 lanes must call this, and all of them get the sum.
__device__ float warp_sum(float value) {
    for (int bit = 16; bit > 0; bit /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, bit);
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

extern "C" __global__ void layer_norm(const float* x, const float* gain,
                                      const float* bias, float* out, int width) {
    int start = blockIdx.x * width;
    float sum = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        sum += x[start + i];
    }
    float mean = block_sum(sum) / width;
    float squares = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        float distance = x[start + i] - mean;
        squares += distance * distance;
    }
    float scale = rsqrtf(block_sum(squares) / width + 1e-5f);
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        out[start + i] = (x[start + i] - mean) * scale * gain[i] + bias[i];
    }
}

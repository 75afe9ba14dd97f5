// Each kernel is right, and must pass in silence. The comment above it says what it leaves in `out`.
// Each is launched as 2 blocks of 64 threads, with 0 to 99 in `in` and 100 unwritten ints in `out`.
#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out, int n)
#define INDEX int i = blockIdx.x * blockDim.x + threadIdx.x

// in[i - 1] + in[i + 1], where those exist
KERNEL(both_neighbours) {
    INDEX;
    if (i < n) out[i] = (i > 0 ? in[i - 1] : 0) + (i + 1 < n ? in[i + 1] : 0);
}

// The sum of the block's elements
KERNEL(tree) {
    INDEX;
    __shared__ int partial[64];
    partial[threadIdx.x] = i < n ? in[i] : 0;
    for (int half = 32; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    __syncthreads();
    if (i < n) out[i] = partial[0];
}

// The sum of the warp's elements
KERNEL(butterfly) {
    INDEX;
    int sum = i < n ? in[i] : 0;
    for (int other = 16; other > 0; other /= 2) sum += __shfl_xor_sync(0xffffffff, sum, other);
    if (i < n) out[i] = sum;
}

// in[i ^ 1]
KERNEL(swap_within_a_warp) {
    INDEX;
    __shared__ int slots[64];
    slots[threadIdx.x] = i < n ? in[i] : 0;
    __syncwarp();
    if (i < n) out[i] = slots[threadIdx.x ^ 1];
}

// How many of the block's elements end in the same digit
KERNEL(shared_histogram) {
    INDEX;
    __shared__ int counts[10];
    if (threadIdx.x < 10) counts[threadIdx.x] = 0;
    __syncthreads();
    if (i < n) atomicAdd(&counts[in[i] % 10], 1);
    __syncthreads();
    if (i < n) out[i] = counts[in[i] % 10];
}

// 1, once every thread has raised the same flag
KERNEL(one_flag) {
    INDEX;
    __shared__ int flag;
    flag = 1;
    __syncthreads();
    if (i < n) out[i] = flag;
}

// 2 * in[i], four at a time
KERNEL(vectors) {
    INDEX;
    if (i >= n / 4) return;
    int4 four = ((const int4*)in)[i];
    ((int4*)out)[i] = make_int4(2 * four.x, 2 * four.y, 2 * four.z, 2 * four.w);
}

__device__ int triangle(int k) { return k == 0 ? 0 : k + triangle(k - 1); }

// 1 + 2 + ... + in[i]
KERNEL(recursion) {
    for (INDEX; i < n; i += gridDim.x * blockDim.x) out[i] = triangle(in[i]);
}

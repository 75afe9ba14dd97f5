// Each kernel has one mistake. The report must point at every line marked `HERE`.
// Each is launched as 2 blocks of 64 threads, with 100 ints in `in` and 100 unwritten ones in `out`.
#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out, int n)
#define INDEX int i = blockIdx.x * blockDim.x + threadIdx.x

KERNEL(no_guard) {
    INDEX;
    int value = in[i]; // HERE
    out[i] = 2 * value;
}

KERNEL(less_or_equal) {
    INDEX;
    if (i <= n) out[i] = i; // HERE
}

KERNEL(left_neighbour) {
    INDEX;
    if (i < n) out[i] = in[i] - in[i - 1]; // HERE
}

KERNEL(right_neighbour) {
    INDEX;
    if (i < n) out[i] = in[i] - in[i + 1]; // HERE
}

KERNEL(guard_on_one_axis) {
    int x = threadIdx.x % 16, y = blockIdx.x * 4 + threadIdx.x / 16;
    if (x < 10) out[y * 15 + x] = 1; // HERE
}

KERNEL(shared_overrun) {
    __shared__ int tile[63];
    tile[threadIdx.x] = in[0]; // HERE
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = tile[n % 7];
}

KERNEL(shared_underrun) {
    __shared__ int tile[64];
    tile[threadIdx.x] = in[0];
    __syncthreads();
    if (blockIdx.x == 0) out[threadIdx.x] = tile[threadIdx.x - 1]; // HERE
}

KERNEL(dynamic_shared_not_sized) {
    extern __shared__ int staging[];
    staging[threadIdx.x] = in[0]; // HERE
}

__constant__ int table[4] = {1, 2, 3, 4};

KERNEL(constant_overrun) {
    INDEX;
    if (i < n) out[i] = table[i % 5]; // HERE
}

KERNEL(local_overrun) {
    int own[4] = {in[0], in[1], in[2], in[3]};
    if (blockIdx.x + threadIdx.x == 0) out[0] = own[n]; // HERE
}

KERNEL(plus_for_times) {
    int i = blockIdx.x + blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[threadIdx.x]; // HERE
}

KERNEL(thread_index_alone) {
    out[threadIdx.x] = in[threadIdx.x] + blockIdx.x; // HERE
}

__device__ int total;

KERNEL(plain_sum) {
    INDEX;
    if (i < n) total += in[i]; // HERE
}

KERNEL(missing_barrier) {
    __shared__ int tile[64];
    tile[threadIdx.x] = in[threadIdx.x]; // HERE
    if (blockIdx.x == 0) out[threadIdx.x] = tile[63 - threadIdx.x]; // HERE
}

KERNEL(missing_second_barrier) {
    __shared__ int tile[64];
    int sum = 0;
    for (int pass = 0; pass < n / 50; pass++) {
        tile[threadIdx.x] = in[pass]; // HERE
        __syncthreads();
        sum += tile[(threadIdx.x + 32) % 64]; // HERE
    }
    if (blockIdx.x == 0) out[threadIdx.x] = sum;
}

KERNEL(lockstep) {
    __shared__ volatile int sums[64];
    sums[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32) for (int gap = 32; gap; gap /= 2) sums[threadIdx.x] += sums[threadIdx.x + gap]; // HERE
}

KERNEL(sync_of_the_wrong_half) {
    __shared__ int tile[64];
    tile[threadIdx.x] = in[0]; // HERE
    __syncwarp(threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000);
    if (blockIdx.x == 0) out[threadIdx.x] = tile[threadIdx.x ^ 16]; // HERE
}

KERNEL(cleared_without_a_barrier) {
    if (blockIdx.x + threadIdx.x == 0) total = n; // HERE
    atomicAdd(&total, 1); // HERE
}

KERNEL(barrier_across_blocks) {
    if (threadIdx.x == 0) out[blockIdx.x] = n; // HERE
    __syncthreads();
    if (threadIdx.x == 1 && blockIdx.x == 1) out[2] = out[0]; // HERE
}

KERNEL(signal_without_a_fence) {
    if (threadIdx.x != 0) return;
    out[blockIdx.x] = n; // HERE
    if (atomicAdd(&total, 1) == 1) out[2] = out[0]; // HERE
}

KERNEL(unwritten_shared) {
    __shared__ int counts[4];
    atomicAdd(&counts[threadIdx.x % 4], 1); // HERE
}

KERNEL(unwritten_global) {
    INDEX;
    if (i < n) out[i] += in[i]; // HERE
}

KERNEL(different_barriers) {
    __shared__ int tile[64];
    if (threadIdx.x < 20) {
        tile[threadIdx.x] = 1;
        __syncthreads(); // HERE
        out[0] = tile[30];
    } else {
        atomicAdd(&total, 1);
        __syncthreads(); // HERE
    }
}

KERNEL(mask_without_the_caller) {
    atomicAdd(&total, __shfl_sync(0xffff, n, 0)); // HERE
}

KERNEL(endless) {
    for (unsigned i = n; i != 1; i += 2) atomicAdd(&total, i); // HERE
}

KERNEL(endless_with_a_barrier) {
    while (__syncthreads_or(in[0] != -1)) {} // HERE
}

KERNEL(waits_for_a_later_block) {
    if (blockIdx.x == 1) atomicExch(&total, 1);
    while (atomicAdd(&total, 0) == 0) {} // HERE
}

__device__ int deeper(int n) { return n == 0 ? 1 : deeper(n + 2) % deeper(n + 4); } // HERE

KERNEL(bottomless) {
    out[threadIdx.x] = deeper(n);
}

KERNEL(misaligned) {
    if (blockIdx.x + threadIdx.x == 0) *(int4*)out = *(const int4*)(in + n / 100); // HERE
}

KERNEL(null_pointer) {
    *(int*)(long long)(n - 100) = 1; // HERE
}

KERNEL(failed_assertion) {
    assert(threadIdx.x < 60); // HERE
}

KERNEL(unset_variable) {
    INDEX;
    int sum;
    for (int j = 0; j < n; j++) sum += in[j]; // HERE
    if (i < n) out[i] = sum; // HERE
}

KERNEL(unset_local_array) {
    int counts[8];
    counts[n % 8] = 1;
    int count = counts[n / 50]; // HERE
    if (count > 0) atomicAdd(&total, 1); // HERE
}

KERNEL(absent_lane) {
    if (threadIdx.x >= n / 5) return; // HERE
    int next = __shfl_down_sync(0xffffffff, in[threadIdx.x], 1); // HERE
    atomicAdd(&total, next); // HERE
}

KERNEL(zero_divisor) {
    INDEX;
    if (i < n) out[i] = in[i] / (i % n); // HERE
}

KERNEL(volatile_increment) {
    if (threadIdx.x == 0) *(volatile int*)&total += 1; // HERE
}

KERNEL(tensor_cores) {
    unsigned int tile = n;
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(tile)); // HERE
}

KERNEL(device_heap) {
    *(void**)out = malloc(n); // HERE
}

// Each of these is close to one of this folder's mistakes, and is correct.
// launch: mark_groups<<<4, 64>>>(counting(256), marks = zeros(8))
// launch: mark_columns<<<(1, 4), (32, 2)>>>(counting(256), zeros(32), 32)
// launch: mark_classes<<<4, 64>>>(counting(256), zeros(100))
// launch: first_block_clears<<<4, 32>>>(counting(100))
// launch: row_for_each_block<<<4, 32>>>(zeros(400), 100)
// launch: queue_of_tiles<<<3, 32>>>(zeros(1), zeros(320), 10)
// launch: stop_when_found<<<4, 64>>>(counting(256), found = zeros(1), 77)
// launch: wait_for_a_warp<<<1, 64>>>(waited = zeros(1))
// launch: wait_in_a_function<<<1, 64>>>(zeros(1))
// launch: volatile_with_barriers<<<2, 64>>>(counting(128), sums = zeros(2))
// launch: volatile_with_a_fence<<<4, 1>>>(zeros(4), zeros(1), fenced = zeros(1))
// launch: read_the_best_so_far<<<2, 64>>>(counting(128), best = zeros(1))
// launch: any_winner_will_do<<<4, 1>>>(counting(4), zeros(1))
// launch: find_roots<<<2, 32>>>(parents = [0, 0, 1, 2, 3, 4, 5, 6], 8)
// launch: test_then_max<<<2, 64>>>(counting(128), most = zeros(1))
// launch: test_then_or<<<2, 64>>>(counting(128), bits = zeros(1))
// launch: test_again_after_adding<<<2, 64>>>(zeros(1), list = zeros(10), 10)
// launch: test_then_swap<<<2, 64>>>(counting(128), zeros(10), distinct = zeros(1))
// launch: test_another_place<<<2, 64>>>(counting(128), odd = zeros(1))
// launch: counter_for_each_block<<<3, 64>>>(counters = zeros(3), zeros(3))
// launch: shared_bins<<<2, 64>>>(counting(128), bins = zeros(4))
// launch: own_atomic<<<2, 32>>>(zeros(64))
// test values: marks = 1 1 1 1 1 1 1 1
// test values: found = 1
// test values: waited = 5
// test values: sums = 2016 6112
// test values: fenced = 10
// test values: best = 127
// test values: parents = 0 0 0 0 0 0 0 0
// test values: most = 127
// test values: bits = 255
// test sum: list = 10
// test values: distinct = 10
// test values: odd = 64
// test values: counters = 64 64 64
// test values: bins = 32 32 32 32
// test bits may differ: the order of the atomics
__device__ int index_of_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void mark_groups(const int* in, int* has_one) {
    if (in[index_of_thread()] % 3 == 0) has_one[index_of_thread() / 32] = 1;
}

__global__ void mark_columns(const int* in, bool* has_one, int width) {
    int x = threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (in[y * width + x] % 3 == 0) has_one[x] = true;
}

__global__ void mark_classes(const int* in, char* is_present) {
    is_present[in[index_of_thread()] % 10] = 1;
}

__global__ void first_block_clears(int* data) {
    if (blockIdx.x == 0) data[threadIdx.x] = 0;
}

__global__ void row_for_each_block(float* rows, int width) {
    rows += blockIdx.x * width;
    for (int x = threadIdx.x; x < width; x += blockDim.x) rows[x] = 1;
}

__global__ void queue_of_tiles(int* next, int* out, int tiles) {
    __shared__ int tile;
    for (;;) {
        if (threadIdx.x == 0) tile = atomicAdd(next, 1);
        __syncthreads();
        if (tile >= tiles) return;
        out[tile * 32 + threadIdx.x] = 1;
        __syncthreads();
    }
}

__global__ void stop_when_found(const int* in, volatile int* found, int wanted) {
    if (*found) return;
    if (in[index_of_thread()] == wanted) *found = 1;
}

__global__ void wait_for_a_warp(int* out) {
    __shared__ volatile int message;
    if (threadIdx.x == 0) message = 0;
    __syncthreads();
    if (threadIdx.x == 32) message = 5;
    if (threadIdx.x == 0) {
        int seen;
        do seen = message; while (seen == 0);
        *out = seen;
    }
}

__device__ __noinline__ int peek(volatile int* place) { return *place; }

__global__ void wait_in_a_function(int* flag) {
    if (threadIdx.x == 32) *(volatile int*)flag = 1;
    if (threadIdx.x == 0) while (peek(flag) + 1 != 2) {}
}

__global__ void volatile_with_barriers(const int* in, int* sums) {
    __shared__ volatile int part[64];
    part[threadIdx.x] = in[index_of_thread()];
    for (int half = 32; half > 0; half /= 2) {
        if (half == 32) __syncthreads(); else __syncwarp();
        if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

__global__ void volatile_with_a_fence(volatile int* parts, unsigned* done, int* total) {
    parts[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    if (atomicInc(done, 4) == 3) *total = parts[0] + parts[1] + parts[2] + parts[3];
}

__global__ void read_the_best_so_far(const int* in, int* best) {
    atomicMax(best, max(in[index_of_thread()], *(volatile int*)best));
}

__global__ void any_winner_will_do(const int* in, volatile int* winner) {
    if (in[blockIdx.x] % 2) *winner = blockIdx.x;
}

__global__ void find_roots(volatile int* parents, int n) {
    int node = 4 * blockIdx.x + threadIdx.x;
    if (threadIdx.x >= 4 || node >= n) return;
    int root = node;
    for (int above; (above = parents[root]) != root;) root = above;
    atomicMin((int*)parents + node, root);
}

__global__ void test_then_max(const int* in, int* most) {
    if (in[index_of_thread()] > *most) atomicMax(most, in[index_of_thread()]);
}

__global__ void test_then_or(const int* in, int* bits) {
    int bit = 1 << in[index_of_thread()] % 8;
    if (*bits != 255) atomicOr(bits, bit);
}

__global__ void test_again_after_adding(int* count, int* list, int room) {
    if (*count >= room) return;
    int slot = atomicAdd(count, 1);
    if (slot + 1 <= room) list[slot] = 1;
}

__global__ void test_then_swap(const int* in, int* is_seen, int* distinct) {
    int* mark = is_seen + in[index_of_thread()] % 10;
    if (*mark == 0 && atomicExch(mark, 1) == 0) atomicAdd(distinct, 1);
}

__global__ void test_another_place(const int* in, int* odd) {
    if (in[index_of_thread()] % 2 == 1) atomicAdd(odd, 1);
}

__global__ void counter_for_each_block(unsigned* counters, double* sums) {
    atomicInc_block(counters + blockIdx.x, 1000);
    atomicAdd_block(sums + blockIdx.x, 0.5);
}

__global__ void shared_bins(const int* in, int* bins) {
    __shared__ int own[4];
    if (threadIdx.x < 4) own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd_block(own + in[index_of_thread()] % 4, 1);
    __syncthreads();
    if (threadIdx.x < 4) atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

__global__ void own_atomic(int* counts) {
    int old, *own = counts + index_of_thread();
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(old) : "l"(own));
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(own), "r"(old + 1));
}

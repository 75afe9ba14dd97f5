// test never says: checking build
// launch: unsigned_hash<<<1, 64>>>(output(64))
// launch: narrow_wraps<<<1, 64>>>(output(64))
// launch: sign_bit<<<1, 64>>>(output(64))
// launch: rotates<<<1, 64>>>(output(64))
// launch: widened<<<1, 64>>>(output(64))
// launch: extremes<<<1, 64>>>(output(64))
// launch: flat_tile<<<1, 64>>>(output(64))
// launch: end_pointer<<<1, 64>>>(output(64))
// launch: short_circuit<<<1, 64>>>(output(64))
// launch: discarded_junk<<<1, 64>>>(output(64))
// launch: set_on_every_path<<<1, 64>>>(output(64))
// launch: returns_from_loop<<<1, 64>>>(output(64))
// launch: by_reference<<<1, 64>>>(output(64))
// launch: half_filled_struct<<<1, 64>>>(output(64))
// launch: shared_flag_helper<<<1, 64>>>(output(64))
// launch: test_then_max<<<1, 64>>>(output(64))
// launch: max_by_predicate<<<1, 64>>>(output(64))
// launch: shared_lock<<<1, 64>>>(output(64))
// launch: polls_in_helper<<<1, 64>>>(output(64))
// launch: warp_helper<<<1, 64>>>(output(64))
// launch: lambda_and_range<<<1, 64>>>(output(64))
// launch: vector_parts<<<1, 64>>>(output(64))
// launch: same_value_shared<<<1, 64>>>(output(64))
// launch: shuffled_scan<<<1, 64>>>(output(64))
struct Hit { bool found; float distance; };
__device__ Hit trace(int t) { Hit hit; hit.found = t % 2; if (hit.found) hit.distance = t; return hit; }
__device__ int first_multiple(int n) { for (int m = 7;; m += 7) if (m >= n) return m; }
__device__ int classify(int t) { switch (t & 1) { case 0: return 5; case 1: return 6; } return 0; }
__device__ void split(int x, int& low, int* high) { low = x & 7; *high = x >> 3; }
__device__ void raise(int* flag) { *flag = 1; }
__device__ void keep_largest(int* best, int v) { if (v > *best) atomicMax(best, v); }
__device__ bool is_greater(int a, int b) { return a > b; }
__device__ void acquire(int* lock) { while (atomicCAS(lock, 0, 1)) {} __threadfence_block(); }
__device__ void release(int* lock) { __threadfence_block(); atomicExch(lock, 0); }
__device__ void wait_for(volatile int* flag) { while (!*flag) {} }
__device__ void warp_sum(int* s, int t) {
    for (int d = 32; d; d /= 2) { int v = s[t] + s[t + d]; __syncwarp(); s[t] = v; __syncwarp(); }
}

__global__ void unsigned_hash(unsigned* out) {
    int t = threadIdx.x;
    unsigned h = t * 2654435761u; h ^= h >> 15;
    out[t] = h * 0x85ebca6bu - 1;
}

__global__ void narrow_wraps(signed char* out) {
    int t = threadIdx.x;
    signed char c = 120; short s = 32767;
    for (int j = 0; j < t; j++) c++, s += 1;
    out[t] = c + (s & 1);
}

__global__ void sign_bit(int* out) {
    int t = threadIdx.x;
    out[t] = (1 << 31) >> (t % 32) ^ (-1 << (t & 7));
}

__global__ void rotates(unsigned* out) {
    int t = threadIdx.x;
    unsigned x = 0x9e3779b9u, r = t & 31;
    out[t] = x << r | x >> (-r & 31);
}

__global__ void widened(long long* out) {
    int t = threadIdx.x;
    int big = 2000000000;
    out[t] = (long long)big * t + big;
}

__global__ void extremes(int* out) {
    int t = threadIdx.x;
    int low = -2147483647 - 1, high = 2147483647;
    out[t] = t % 2 ? low + t : high - t;
}

__global__ void flat_tile(int* out) {
    int t = threadIdx.x;
    __shared__ int tile[8][8]; (&tile[0][0])[t] = t;
    __syncthreads(); int* flat = tile[0];
    out[t] = flat[63 - t] + tile[t / 8][t % 8];
}

__global__ void end_pointer(int* out) {
    int t = threadIdx.x;
    int rows[2][3] = {{1, 2, 3}, {4, 5, t}}, sum = 0;
    for (int* p = &rows[1][0]; p != &rows[1][3]; ++p) sum += *p;
    out[t] = sum;
}

__global__ void short_circuit(int* out) {
    int t = threadIdx.x;
    __shared__ int s[16];
    if (t < 16) s[t] = t;
    __syncthreads();
    out[t] = t < 16 && s[t] > 3 ? s[15 - t] : 0;
}

__global__ void discarded_junk(int* out) {
    int t = threadIdx.x;
    __shared__ int s[128]; s[t] = t;
    __syncthreads(); int product = s[t + 32] * (t < 32 ? 1 : 1000000007);
    out[t] = t >= 32 ? 0 : product + 1;
}

__global__ void set_on_every_path(float* out) {
    int t = threadIdx.x;
    float v; switch (t % 3) { case 0: v = 1; break; case 1: v = 2; break; default: v = 3; } int spare;
    if (t > 9) spare = t;
    out[t] = t > 9 ? v + spare : v;
}

__global__ void returns_from_loop(int* out) {
    int t = threadIdx.x;
    out[t] = first_multiple(blockDim.x) + classify(t);
}

__global__ void by_reference(int* out) {
    int t = threadIdx.x;
    int low, high; split(t, low, &high);
    out[t] = low + high;
}

__global__ void half_filled_struct(float* out) {
    int t = threadIdx.x;
    Hit hit = trace(t); Hit copy = hit;
    out[t] = copy.found ? copy.distance : -1;
}

__global__ void shared_flag_helper(int* out) {
    int t = threadIdx.x;
    __shared__ int flag;
    if (t == 0) flag = 0;
    __syncthreads();
    if (t % 5 == 0) raise(&flag);
    __syncthreads();
    out[t] = flag;
}

__global__ void test_then_max(int* out) {
    int t = threadIdx.x;
    __shared__ int best;
    if (t == 0) best = 0;
    __syncthreads(); keep_largest(&best, t * 7 % 64);
    __syncthreads();
    out[t] = best;
}

__global__ void max_by_predicate(int* out) {
    int t = threadIdx.x;
    __shared__ int best;
    if (t == 0) best = 0;
    __syncthreads();
    if (is_greater(t * 5 % 64, best)) atomicMax(&best, t * 5 % 64);
    __syncthreads();
    out[t] = best;
}

__global__ void shared_lock(int* out) {
    int t = threadIdx.x;
    __shared__ int lock, count;
    if (t == 0) lock = count = 0;
    __syncthreads();
    if (t % 32 == 0) { acquire(&lock); count++; release(&lock); }
    __syncthreads();
    out[t] = count;
}

__global__ void polls_in_helper(int* out) {
    int t = threadIdx.x;
    __shared__ int ready, value;
    if (t == 0) ready = 0;
    __syncthreads();
    if (t == 32) { value = 7; __threadfence_block(); *(volatile int*)&ready = 1; }
    if (t < 32) { wait_for(&ready); __threadfence_block(); }
    out[t] = t < 32 ? value : 0;
}

__global__ void warp_helper(int* out) {
    int t = threadIdx.x;
    __shared__ int s[64]; s[t] = t;
    __syncthreads();
    if (t < 32) warp_sum(s, t);
    __syncthreads();
    out[t] = s[0];
}

__global__ void lambda_and_range(int* out) {
    int t = threadIdx.x;
    int digits[] = {3, 1, 4}; auto weigh = [&](int d) { return d * t; }; int sum = 0;
    for (int d : digits) sum += weigh(d);
    out[t] = sum;
}

__global__ void vector_parts(float* out) {
    int t = threadIdx.x;
    float4 v; v.x = t; v.y = 1; float2 pair = make_float2(v.x, v.y); float4 w = v;
    out[t] = pair.x + w.y;
}

__global__ void same_value_shared(int* out) {
    int t = threadIdx.x;
    __shared__ int width;
    if (t % 32 == 0) width = 64;
    __syncthreads();
    out[t] = width;
}

__global__ void shuffled_scan(int* out) {
    int t = threadIdx.x;
    int v = t;
    for (int d = 1; d < 32; d *= 2) { int sum = v + __shfl_up_sync(~0u, v, d); if (t % 32 >= d) v = sum; }
    out[t] = v;
}

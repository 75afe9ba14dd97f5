// The sum of `value` in this thread and those before it. Every thread must call it.
__device__ int block_scan(int value) {
    __shared__ int warp_totals[32];
    int lane = threadIdx.x % 32;
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier = __shfl_up_sync(0xffffffff, value, distance);
        value += lane >= distance ? earlier : 0;
    }
    if (lane == 31) {
        warp_totals[threadIdx.x / 32] = value;
    }
    __syncthreads();
    for (int warp = 0; warp < threadIdx.x / 32; warp++) {
        value += warp_totals[warp];
    }
    return value;
}

extern "C" __global__ void drop_repeats(const int* in, int* out, int* count, int n) {
    int t = threadIdx.x;
    bool is_kept = t < n && (t == 0 || in[t] != in[t - 1]);
    int kept_so_far = block_scan(is_kept ? 1 : 0);
    if (is_kept) {
        out[kept_so_far - 1] = in[t];
    }
    if (t == n - 1) {
        *count = kept_so_far;
    }
}

// Finish: copy `in` to `out` without the elements that equal the one before them, so
// 7 7 2 7 gives 7 2 7. Put the number that you kept in *count, and leave the rest of
// `out` as it is. There is one block, of whole warps, with at least n threads.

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
    if (t < n) {
        out[t] = in[t];
    }
    if (t == 0) {
        *count = n;
    }
}

// Running totals, and their use in a filter. The launches below scan 1,003 ones.

// launch: scan_blocks<<<4, 256>>>([1; 1003], out = output(1003), totals = output(4), 1003)
// launch: scan_blocks<<<1, 256>>>(totals, earlier = output(4), output(1), 4)
// launch: add_earlier<<<4, 256>>>(out, earlier, 1003)
// expect: out == counting(1003, 1..)

// ANCHOR: warp
// The sum of `value` in this lane and the lanes before it. All 32 must call this.
__device__ unsigned warp_scan(unsigned value) {
    int lane = threadIdx.x % 32;
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned earlier = __shfl_up_sync(0xffffffff, value, distance);
        if (lane >= distance) {
            value += earlier;
        }
    }
    return value;
}
// ANCHOR_END: warp

// ANCHOR: block
// The block size must be a multiple of 32.
extern "C" __global__ void scan_blocks(const unsigned* x, unsigned* out,
                                       unsigned* block_totals, int n) {
    __shared__ unsigned warp_totals[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int warp = threadIdx.x / 32;
    unsigned total = warp_scan(i < n ? x[i] : 0);
    if (threadIdx.x % 32 == 31) {
        warp_totals[warp] = total;
    }
    __syncthreads();

    for (int earlier = 0; earlier < warp; earlier++) {
        total += warp_totals[earlier];
    }
    if (i < n) {
        out[i] = total;
    }
    if (threadIdx.x == blockDim.x - 1) {
        block_totals[blockIdx.x] = total;
    }
}
// ANCHOR_END: block

// ANCHOR: earlier
// scanned_totals[b] is the sum of all the elements in blocks 0 to b.
extern "C" __global__ void add_earlier(unsigned* out, const unsigned* scanned_totals,
                                       int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && blockIdx.x > 0) {
        out[i] += scanned_totals[blockIdx.x - 1];
    }
}
// ANCHOR_END: earlier

// ANCHOR: compact
extern "C" __global__ void mark(const unsigned* x, unsigned* keep, unsigned least,
                                int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        keep[i] = x[i] >= least ? 1 : 0;
    }
}

// `kept_so_far` is the scan of `keep`.
extern "C" __global__ void compact(const unsigned* x, const unsigned* keep,
                                   const unsigned* kept_so_far, unsigned* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && keep[i] == 1) {
        out[kept_so_far[i] - 1] = x[i];
    }
}
// ANCHOR_END: compact

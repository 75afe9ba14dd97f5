// Finish: out[i] is the sum of in[i] and the elements before it in its block, so a
// block that holds 3 1 4 1 gives 3 4 8 9. Let the block's threads work together.
// The launch has just enough blocks for n elements, of 32, 64 or 256 threads.
// Limits, on average: each byte of the input is fetched at most 3 times, at least
// 20 of a warp's 32 lanes are active, and a thread runs at most 320 instructions.
extern "C" __global__ void scan(const int* in, int* out, int n) {
    __shared__ int totals[256];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    totals[t] = i < n ? in[i] : 0;
    __syncthreads();

    // Your rounds go here.

    if (i < n) {
        out[i] = totals[t];
    }
}

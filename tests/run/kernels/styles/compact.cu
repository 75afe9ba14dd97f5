// Stable compaction with ballot and popc; a warp scan of counts whose upper lanes hold junk.
// launch: k<<<1, 128>>>([31, -19, 40, 25, 48, -25, -3, 48, -12, 33, -18, -30, -42, 26, 8, 35, 48, 25, -45, -25, -49, 26, 18, 2, 42, 21, -16, -47, -42, -50, -28, -40, 39, -19, -50, -28, -21, -28, -17, 41, -20, -48, -47, -36, -40, -39, -25, -31, 10, -8, -41, 16, -6, -10, -13, 3, 45, 11, -17, -8, -43, -40, -17, -30, -17, -39, -42, 29, -44, 39, -17, -34, 43, -8, -7, 14, 12, -32, -26, 27, 21, -44, 46, -31, 38, 4, -1, -13, 41, -48, -21, -11, -41, 10, -38, -42, 25, -31, -26, 40], 100, out = zeros(100), count = output(1))
// test values: out = 31 40 25 48 48 33 26 8 35 48 25 26 18 2 42 21 39 41 10 16 3 45 11 29 39 43 14 12 27 21 46 38 4 41 10 25 40 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// test values: count = 37
// test advice: none

__device__ unsigned lanemask_lt() { unsigned m; asm("mov.u32 %0, %%lanemask_lt;" : "=r"(m)); return m; }
__global__ void k(const int *in, int n, int *out, int *count) {
  __shared__ int totals[32];
  int t = threadIdx.x, lane = t % 32, w = t / 32, v;
  bool keep = t < n && (v = in[t]) > 0;
  unsigned b = __ballot_sync(~0u, keep);
  if (lane == 0) totals[w] = __popc(b);
  __syncthreads();
  if (w == 0) {
    int s = totals[lane];
    for (int o = 1; o < 32; o *= 2) { int y = __shfl_up_sync(~0u, s, o); if (lane >= o) s += y; }
    totals[lane] = s;
  }
  __syncthreads();
  if (keep) out[(w ? totals[w - 1] : 0) + __popc(b & lanemask_lt())] = v;
  if (t == 0) *count = totals[blockDim.x / 32 - 1];
}

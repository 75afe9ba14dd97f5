// __match_any_sync counts, __reduce_add_sync, and a volatile warp reduction with __syncwarp.
// launch: k<<<1, 64>>>([5, 2, 2, 0, 1, 3, 4, 0, 0, 2, 5, 5, 3, 3, 1, 1, 4, 2, 3, 3, 5, 1, 5, 1, 5, 1, 3, 0, 4, 2, 1, 0, 2, 4, 3, 5, 1, 4, 2, 2, 1, 5, 5, 2, 5, 1, 5, 3, 0, 0, 1, 4, 2, 0, 2, 4, 0, 0, 2, 1, 2, 2, 2, 2], bins = zeros(6), out = output(3))
// test values: bins = 10 12 16 8 7 11
// test values: out = 77 74 151
// test advice: none

__global__ void k(const int *x, int *bins, int *out) {
  __shared__ volatile int s[64]; int t = threadIdx.x, v = x[t];
  unsigned peers = __match_any_sync(~0u, v);
  if (t % 32 == __ffs(peers) - 1) atomicAdd(bins + v, __popc(peers));
  int r = __reduce_add_sync(~0u, v);
  if (t % 32 == 0) out[t / 32] = r;
  s[t] = v; __syncthreads();
  if (t < 32) for (int o = 32; o; o /= 2) { v += s[t + o]; __syncwarp(); s[t] = v; __syncwarp(); }
  if (t == 0) out[2] = v;
}

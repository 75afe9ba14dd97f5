// Double buffering with __pipeline_memcpy_async, and cg::memcpy_async.
// launch: a<<<1, 32>>>(counting(128), out = output(32))
// launch: b<<<1, 32>>>(counting(50), rev = output(50), 50)
// test values: out = 316 312 308 304 300 296 292 288 284 280 276 272 268 264 260 256 252 248 244 240 236 232 228 224 220 216 212 208 204 200 196 192
// test values: rev = 49 48 47 46 45 44 43 42 41 40 39 38 37 36 35 34 33 32 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
// test advice: none

#include <cuda_pipeline.h>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void a(const int *in, int *out) {
  __shared__ int s[2][32]; int t = threadIdx.x, acc = 0;
  __pipeline_memcpy_async(&s[0][t], in + t, 4); __pipeline_commit();
  for (int k = 0; k < 4; k++) {
    if (k < 3) __pipeline_memcpy_async(&s[(k + 1) & 1][t], in + (k + 1) * 32 + t, 4);
    __pipeline_commit(); __pipeline_wait_prior(1); __syncthreads();
    acc += s[k & 1][31 - t]; __syncthreads();
  }
  out[t] = acc;
}
__global__ void b(const int *in, int *out, int n) {
  __shared__ int s[64]; auto g = cg::this_thread_block();
  cg::memcpy_async(g, s, in, sizeof(int) * n); cg::wait(g);
  for (int i = threadIdx.x; i < n; i += 32) out[i] = s[n - 1 - i];
}

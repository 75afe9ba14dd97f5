// CUB ArgMax over key-value pairs, and WarpReduce on a partial logical warp.
// launch: k<<<1, 96>>>([14.375, 14.875, 7.375, 19.875, 2.875, 21.125, 15, 18, 13.875, 4.375, 0.375, 6.125, 18.625, 6.875, 3.375, 20.25, 14.625, 7.625, 8.25, 16, 13.5, 16.625, 17, 10.5, 1.75, 0.875, 7.25, 0.75, 7, 16.375, 9.25, 6.75, 20.375, 14.5, 19.625, 23.5, 5.875, 6.5, 9.875, 22.625, 4.125, 5, 1.875, 7.125, 14.75, 10.75, 20.125, 12.625, 10, 22.25, 9.75, 21.875, 18.875, 2.75, 9.375, 1.5, 10.375, 21.25, 7.5, 4.75, 5.5, 7.75, 19.375, 21.75, 6.25, 10.25, 3.75, 16.125, 11.5, 15.125], 70, idx = output(1), sums = output(3))
// test values: idx = 35
// test values: sums = 341.5 393.875 63
// test advice: none

#include <cfloat>
#include <cub/cub.cuh>
__global__ void k(const float *x, int n, int *idx, float *sums) {
  using KV = cub::KeyValuePair<int, float>;
  __shared__ cub::BlockReduce<KV, 96>::TempStorage t;
  __shared__ cub::WarpReduce<float>::TempStorage wt[3];
  int i = threadIdx.x; KV kv; float v;
  if (i < n) { kv.key = i; kv.value = v = x[i]; }
  KV r = cub::BlockReduce<KV, 96>(t).Reduce(kv, cub::ArgMax(), n);
  if (i == 0) *idx = r.key;
  float s = cub::WarpReduce<float>(wt[i / 32]).Sum(v, min(32, n - i / 32 * 32));
  if (i % 32 == 0) sums[i / 32] = s;
}

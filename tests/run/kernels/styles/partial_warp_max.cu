// Warp max over a ballot mask; junk from absent lanes is discarded by a select.
// launch: warp_max<<<1, 77>>>([0.5, -0.875, 1.125, -1.625, -1.5, -1.25, 0.875, -1.625, -0.375, -1.75, -1.375, 1.375, 1.25, -1.5, -0.125, -1.375, 1.375, -1.625, -1.125, -0.25, -1.625, 1.125, -1.625, -0.25, -1.75, -1, 0.25, 1.25, -0.875, -1.125, 0.375, -0.625, -1.25, -0.5, 0.875, -1.25, -1.5, -1.625, -0.375, 1.875, 1.375, 0.5, 1.625, 1.625, 0.875, 0.375, -0.125, -0.625, -0.125, -1.375, 0.375, 1.875, 0.625, 1.5, 0.25, -1.5, -1.125, 1.25, -0.75, 0.625, -0.875, 1.875, 1.25, -1.75, -1.5, 0.5, 0.625, 0.75, 1.875, 1.625, -1.5, -1.375, 0.125, 1.75, -1.5, -1.625, 0.375], out = output(3), 77)
// test values: out = 1.375 1.875 1.875
// test advice: none

#include <cuda_runtime.h>
#include <float.h>
__global__ void warp_max(const float *__restrict__ in, float *__restrict__ out, int n) {
  int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  int live = min(32, n - warp * 32);
  unsigned mask = live == 32 ? 0xffffffffu : (1u << live) - 1;
  float v = in[threadIdx.x];
  for (int o = 16; o; o >>= 1) {
    float other = __shfl_down_sync(mask, v, o);
    v = (lane + o < live) ? fmaxf(v, other) : v;
  }
  if (lane == 0) out[warp] = v;
}

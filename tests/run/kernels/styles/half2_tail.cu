// half2 axpy with ReLU on an odd length; the last pair has only its low half set.
// launch: axpy<<<1, 32>>>([1, 0.75, -1.5, 1.125, 0.125, 0.5, -1.5, -0.25, 0, 0, 1.75, 0.75, 1.75, -0.25, -0.875, -1.5, 0.875, -0.375, -0.75, 0.875, -0.125, -0.625, -0.875, 1.625, -0.625, -1.75, 0.5, 1, 0.875, 1.375, -1.125, 1.25, -0.875, 0, 1, -1.25, 0.875], [0.75, 0.375, 1.5, -1.375, 0.125, 1.125, 0.25, 1.5, -1.125, 1.5, 1.75, -0.625, -0.875, -2, -1, 0.875, 1.875, -0.125, 0.875, 0.625, 1, 0, -1.875, -0.5, -2, 0, -1.625, -0.625, 0.375, 0.125, 0.5, 0, -0.125, 0, 1.5, -1.375, 1.875], out = output(37), 37)
// test values: out = 2.75 1.875 0 0.875 0.375 2.125 0 1 0 1.5 5.25 0.875 2.625 0 0 0 3.625 0 0 2.375 0.75 0 0 2.75 0 0 0 1.375 2.125 2.875 0 2.5 0 0 3.5 0 3.625
// test advice: none

#include <cuda_fp16.h>
__global__ void axpy(const half *x, const half *y, half *out, int n) {
  __shared__ __align__(4) half sx[64], sy[64];
  for (int i = threadIdx.x; i < n; i += 32) { sx[i] = x[i]; sy[i] = y[i]; }
  __syncthreads();
  int i = threadIdx.x * 2;
  if (i >= n) return;
  half2 r = __hmax2(__hfma2(__float2half2_rn(2.f), ((half2 *)sx)[i / 2], ((half2 *)sy)[i / 2]), __float2half2_rn(0.f));
  if (i + 1 < n) ((half2 *)out)[i / 2] = r; else out[i] = __low2half(r);
}

// NVRTC 12.0 declares these two, and leaves them undefined. Later ones call the same functions.
#pragma once
extern "C" __device__ float __nv_powif(float, int);
extern "C" __device__ double __nv_powi(double, int);
__device__ inline float pow(float base, int exponent) { return __nv_powif(base, exponent); }
__device__ inline double pow(double base, int exponent) { return __nv_powi(base, exponent); }

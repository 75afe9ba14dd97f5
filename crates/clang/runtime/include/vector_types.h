// `dim3`, `float4` and their like, also for a file that is plain C++.
#pragma once
#ifndef __CUDACC__
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define FIRST_KERNEL_EITHER inline
#endif
#include <first_kernel/vectors.h>

// CUDA's keywords.
#pragma once
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// Its code takes the line of its call, and is never a call itself. The checking build leaves it alone.
#define FIRST_KERNEL_INLINE __device__ inline __attribute__((always_inline, no_sanitize("undefined")))
#define FIRST_KERNEL_EITHER __host__ FIRST_KERNEL_INLINE

#define __INFINITY__ __builtin_inff()
#define __NAN__ __builtin_nanf("")

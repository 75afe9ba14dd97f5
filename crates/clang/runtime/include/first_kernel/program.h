// What nvcc puts before every file of a whole program.
#pragma once
#include <stddef.h>
#include <time.h>

#include <first_kernel/keywords.h>
#define __NVCC__ 1
// The compile step finds these variables by their section.
#undef __managed__
#define __managed__ __attribute__((device, section("first,managed")))

// The device's functions come first, so that `using ::sin` in <cmath> takes them into `std`.
#include <vector_types.h>
#include <first_kernel/threads.h>
#include <first_kernel/intrinsics.h>
#include <first_kernel/atomics.h>
#include <first_kernel/warps.h>
#include <first_kernel/packed.h>
#include <first_kernel/roundings.h>
#include <first_kernel/maths.h>

extern "C" {
__device__ int printf(const char* format, ...) __attribute__((format(printf, 1, 0)));
__device__ void* malloc(size_t bytes);
__device__ void free(void* memory);
__device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t);
}
FIRST_KERNEL_INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
FIRST_KERNEL_INLINE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
FIRST_KERNEL_INLINE void* operator new(size_t, void* place) noexcept { return place; }
FIRST_KERNEL_INLINE void operator delete(void*, void*) noexcept {}
__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void operator delete(void* memory) noexcept { free(memory); }
__device__ inline void operator delete(void* memory, size_t) noexcept { free(memory); }
__device__ inline void operator delete[](void* memory) noexcept { free(memory); }

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include <cmath>
#include <cstdlib>
#include <new>

#include <cuda_runtime.h>

// nvcc gives the host these too.
template <int = 0> inline float rsqrtf(float x) { return 1 / sqrtf(x); }
template <int = 0> inline double rsqrt(double x) { return 1 / sqrt(x); }

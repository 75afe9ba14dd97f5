// The usual parts of NVIDIA's header of this name.
#pragma once
#define __ONE __half
#define __TWO __half2
#define __TYPE "f16"
#define __NAME(before, after) before##half##after
#ifndef __CUDA_ARCH__
inline unsigned short __bits_of_half(float x) { return __builtin_bit_cast(unsigned short, _Float16(x)); }
inline float __value_of_half(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
#endif
#include <first_kernel/short_float.h>
typedef __half half;
typedef __half2 half2;
FIRST_KERNEL_INLINE half2 __half2half2(half a) { return {a, a}; }
FIRST_KERNEL_INLINE half2 __h2div(half2 a, half2 b) { return a / b; }

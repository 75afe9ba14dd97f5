// The usual parts of NVIDIA's header of this name.
#pragma once
#include <cuda_fp16.h>
#define __ONE __nv_bfloat16
#define __TWO __nv_bfloat162
#define __TYPE "bf16"
#define __NAME(before, after) before##bfloat16##after
#ifndef __CUDA_ARCH__
// It rounds to the nearest, and to even.
inline unsigned short __bits_of_bfloat16(float x) {
    unsigned bits = __builtin_bit_cast(unsigned, x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
inline float __value_of_bfloat16(unsigned short bits) { return __builtin_bit_cast(float, unsigned(bits) << 16); }
#endif
#include <first_kernel/short_float.h>
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
FIRST_KERNEL_INLINE nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 a) { return {a, a}; }

// The usual parts of NVIDIA's header of this name.
#pragma once
#include <cuda_fp16.h>
#define __ONE __nv_bfloat16
#define __TWO __nv_bfloat162
#define __TYPE "bf16"
#define __ON_THE_HOST __bf16
#define __NAME(before, after) before##bfloat16##after
#include <first_kernel/short_float.h>
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
FIRST_KERNEL_INLINE nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 a) { return {a, a}; }

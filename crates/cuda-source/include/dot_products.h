// NVRTC 12.0 declares these, and leaves them undefined. Each is one instruction.
// Neither overload calls the other, which in a debug build would make NVRTC print a complaint.
#pragma once
#define FIRST_KERNEL_DOT_PRODUCT(name, instruction, Sum, A, B)                                  \
    __device__ inline Sum name(Sum a, Sum b, Sum c) {                                           \
        Sum sum;                                                                                \
        asm(instruction " %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c));               \
        return sum;                                                                             \
    }                                                                                           \
    __device__ inline Sum name(A a, B b, Sum c) {                                               \
        Sum sum, packed_a = *reinterpret_cast<Sum*>(&a), packed_b = *reinterpret_cast<Sum*>(&b); \
        asm(instruction " %0, %1, %2, %3;" : "=r"(sum) : "r"(packed_a), "r"(packed_b), "r"(c)); \
        return sum;                                                                             \
    }
FIRST_KERNEL_DOT_PRODUCT(__dp4a, "dp4a.s32.s32", int, char4, char4)
FIRST_KERNEL_DOT_PRODUCT(__dp4a, "dp4a.u32.u32", unsigned int, uchar4, uchar4)
FIRST_KERNEL_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
FIRST_KERNEL_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned int, ushort2, uchar4)
FIRST_KERNEL_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
FIRST_KERNEL_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned int, ushort2, uchar4)
#undef FIRST_KERNEL_DOT_PRODUCT

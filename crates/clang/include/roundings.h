// Arithmetic and conversions with a rounding in their names.

// CUDA and PTX have different names for the roundings. An `asm` is never fused with another operation.
#define FIRST_KERNEL_CONVERT(T, kind, name, type, Whole, whole_kind, whole, whole_type, cuda, ptx) \
    FIRST_KERNEL_OF_1(Whole, whole_kind, __##name##2##whole##_##cuda, "cvt." ptx "i." whole_type "." type, T, kind) \
    FIRST_KERNEL_OF_1(T, kind, __##whole##2##name##_##cuda, "cvt." ptx "." type "." whole_type, Whole, whole_kind)
#define FIRST_KERNEL_ROUNDED(T, kind, letter, type, cuda, ptx)                                    \
    FIRST_KERNEL_OF_2(T, kind, __##letter##add_##cuda, "add." ptx "." type)                       \
    FIRST_KERNEL_OF_2(T, kind, __##letter##sub_##cuda, "sub." ptx "." type)                       \
    FIRST_KERNEL_OF_2(T, kind, __##letter##mul_##cuda, "mul." ptx "." type)                       \
    FIRST_KERNEL_OF_2(T, kind, __##letter##div_##cuda, "div." ptx "." type)                       \
    FIRST_KERNEL_OF_1(T, kind, __##letter##rcp_##cuda, "rcp." ptx "." type, T, kind)              \
    FIRST_KERNEL_OF_1(T, kind, __##letter##sqrt_##cuda, "sqrt." ptx "." type, T, kind)            \
    FIRST_KERNEL_CONVERT(T, kind, T, type, int, "r", int, "s32", cuda, ptx)                       \
    FIRST_KERNEL_CONVERT(T, kind, T, type, unsigned, "r", uint, "u32", cuda, ptx)                 \
    FIRST_KERNEL_CONVERT(T, kind, T, type, long long, "l", ll, "s64", cuda, ptx)                  \
    FIRST_KERNEL_CONVERT(T, kind, T, type, unsigned long long, "l", ull, "u64", cuda, ptx)
#define FIRST_KERNEL_ROUNDING(cuda, ptx)                                                          \
    FIRST_KERNEL_ROUNDED(float, "f", f, "f32", cuda, ptx)                                         \
    FIRST_KERNEL_ROUNDED(double, "d", d, "f64", cuda, ptx)                                        \
    FIRST_KERNEL_OF_3(float, "f", __fmaf_##cuda, "fma." ptx ".f32")                               \
    FIRST_KERNEL_OF_3(double, "d", __fma_##cuda, "fma." ptx ".f64")                               \
    FIRST_KERNEL_OF_1(float, "f", __double2float_##cuda, "cvt." ptx ".f32.f64", double, "d")
FIRST_KERNEL_ROUNDING(rn, "rn")
FIRST_KERNEL_ROUNDING(rz, "rz")
FIRST_KERNEL_ROUNDING(ru, "rp")
FIRST_KERNEL_ROUNDING(rd, "rm")

// The usual parts of NVIDIA's header of this name.
#pragma once
#define FIRST_KERNEL_COMPLEX(Complex, T, f)                                                       \
    typedef T##2 Complex;                                                                         \
    FIRST_KERNEL_INLINE Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; } \
    FIRST_KERNEL_INLINE T cuCreal##f(Complex a) { return a.x; }                                   \
    FIRST_KERNEL_INLINE T cuCimag##f(Complex a) { return a.y; }                                   \
    FIRST_KERNEL_INLINE T cuCabs##f(Complex a) { return hypot(a.x, a.y); }                        \
    FIRST_KERNEL_INLINE Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                      \
    FIRST_KERNEL_INLINE Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; } \
    FIRST_KERNEL_INLINE Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; } \
    FIRST_KERNEL_INLINE Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
FIRST_KERNEL_COMPLEX(cuFloatComplex, float, f)
FIRST_KERNEL_COMPLEX(cuDoubleComplex, double, )
typedef cuFloatComplex cuComplex;
FIRST_KERNEL_INLINE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }

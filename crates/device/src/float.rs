//! The methods that `f32` and `f64` have only with the standard library.

use libm::Libm;

use crate::{ptx, special};

/// Maths in a kernel, by the standard library's names.
///
/// The first four are single instructions, and give the host's bits. For an `f32`, `exp`, `exp2` and
/// `tanh` use the GPU's special function units, as CUDA's do. The rest come from the `libm` crate.
/// The last digit of those two groups may differ from the host's and from CUDA's.
#[allow(missing_docs, reason = "each is the standard library's method of that name")]
pub trait Float: Sized {
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn round(self) -> Self;
    fn trunc(self) -> Self;
    fn fract(self) -> Self;
    fn rem_euclid(self, divisor: Self) -> Self;
    fn cbrt(self) -> Self;
    fn exp(self) -> Self;
    fn exp2(self) -> Self;
    fn exp_m1(self) -> Self;
    fn ln(self) -> Self;
    fn ln_1p(self) -> Self;
    fn log(self, base: Self) -> Self;
    fn log2(self) -> Self;
    fn log10(self) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn tan(self) -> Self;
    fn sin_cos(self) -> (Self, Self);
    fn asin(self) -> Self;
    fn acos(self) -> Self;
    fn atan(self) -> Self;
    fn sinh(self) -> Self;
    fn cosh(self) -> Self;
    fn tanh(self) -> Self;
    fn atan2(self, x: Self) -> Self;
    fn hypot(self, other: Self) -> Self;
    fn powf(self, exponent: Self) -> Self;
    fn powi(self, exponent: i32) -> Self;
}

macro_rules! instructions {
    ($($method:ident($($other:ident),*) = $instruction:ident),*) => {$(
        #[inline(always)]
        fn $method(self, $($other: Self),*) -> Self {
            // SAFETY: it only computes.
            unsafe { ptx::$instruction(self, $($other),*) }
        }
    )*};
}

macro_rules! from_libm {
    ($($method:ident($($other:ident),*) = $function:ident),*) => {$(
        #[inline(always)]
        fn $method(self, $($other: Self),*) -> Self {
            Libm::<Self>::$function(self, $($other),*)
        }
    )*};
}

macro_rules! from_special {
    ($($method:ident() = $function:ident),*) => {$(
        #[inline(always)]
        fn $method(self) -> Self {
            special::$function(self)
        }
    )*};
}

macro_rules! float {
    ($type:ty: $sqrt:ident, $floor:ident, $ceil:ident, $fma:ident, $powers:ident) => {
        impl Float for $type {
            instructions!(sqrt() = $sqrt, floor() = $floor, ceil() = $ceil);
            instructions!(mul_add(factor, addend) = $fma);
            from_libm!(round() = round, trunc() = trunc);
            $powers!(exp() = exp, exp2() = exp2, tanh() = tanh);
            from_libm!(ln() = log, log2() = log2, log10() = log10);
            from_libm!(cbrt() = cbrt, exp_m1() = expm1, ln_1p() = log1p);
            from_libm!(sin() = sin, cos() = cos, tan() = tan);
            from_libm!(asin() = asin, acos() = acos, atan() = atan);
            from_libm!(sinh() = sinh, cosh() = cosh);
            from_libm!(atan2(x) = atan2, hypot(other) = hypot, powf(exponent) = pow);

            #[inline(always)]
            fn fract(self) -> Self {
                self - Float::trunc(self)
            }

            #[inline(always)]
            fn rem_euclid(self, divisor: Self) -> Self {
                let rest = self % divisor;
                if rest < 0.0 { rest + divisor.abs() } else { rest }
            }

            #[inline(always)]
            fn log(self, base: Self) -> Self {
                Float::ln(self) / Float::ln(base)
            }

            #[inline(always)]
            fn sin_cos(self) -> (Self, Self) {
                (Float::sin(self), Float::cos(self))
            }

            #[inline(always)]
            fn powi(self, exponent: i32) -> Self {
                let (mut power, mut square, mut bits) = (1.0, self, exponent.unsigned_abs());
                while bits != 0 {
                    if bits & 1 == 1 {
                        power *= square;
                    }
                    square *= square;
                    bits >>= 1;
                }
                if exponent < 0 { 1.0 / power } else { power }
            }
        }
    };
}

float!(f32: sqrt_f32, floor_f32, ceil_f32, fma_f32, from_special);
float!(f64: sqrt_f64, floor_f64, ceil_f64, fma_f64, from_libm);

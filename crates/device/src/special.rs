//! `f32` maths on the GPU's special function units, which approximate a few functions in one
//! instruction. Nothing here branches, so no warp diverges.

use core::f32::consts::{LN_2, LOG2_E};

use crate::Float;

macro_rules! approximations {
    ($($name:ident = $instruction:literal;)*) => {$(
        #[inline(always)]
        fn $name(x: f32) -> f32 {
            #[cfg(target_arch = "nvptx64")]
            {
                let result;
                // SAFETY: it only computes.
                unsafe {
                    core::arch::asm!(
                        concat!($instruction, " {}, {};"),
                        out(reg32) result,
                        in(reg32) x,
                        options(pure, nomem, nostack),
                    );
                }
                result
            }
            #[cfg(not(target_arch = "nvptx64"))]
            {
                let _ = x;
                crate::ptx::on_the_host()
            }
        }
    )*};
}

// LLVM's names for these change from one version to the next, and PTX's do not.
approximations! {
    ex2 = "ex2.approx.f32";
    ex2_flushed = "ex2.approx.ftz.f32";
    rcp_flushed = "rcp.approx.ftz.f32";
    lg2 = "lg2.approx.f32";
    rsqrt = "rsqrt.approx.f32";
    sin = "sin.approx.f32";
    cos = "cos.approx.f32";
}

/// Faster and less accurate maths, each of one or two instructions.
pub trait FastFloat {
    /// `1 / sqrt(self)`: CUDA's `rsqrtf`.
    fn rsqrt(self) -> Self;
    /// CUDA's `__expf`. Its error grows with the size of `self`.
    fn fast_exp(self) -> Self;
    /// CUDA's `__logf`. Near 1, only about six decimal places are right.
    fn fast_ln(self) -> Self;
    /// CUDA's `__sinf`. From -π to π, about six decimal places are right.
    fn fast_sin(self) -> Self;
    /// CUDA's `__cosf`, which is as accurate as [`fast_sin`](Self::fast_sin).
    fn fast_cos(self) -> Self;
}

impl FastFloat for f32 {
    #[inline(always)]
    fn rsqrt(self) -> Self {
        rsqrt(self)
    }

    #[inline(always)]
    fn fast_exp(self) -> Self {
        ex2(self * LOG2_E)
    }

    #[inline(always)]
    fn fast_ln(self) -> Self {
        lg2(self) * LN_2
    }

    #[inline(always)]
    fn fast_sin(self) -> Self {
        sin(self)
    }

    #[inline(always)]
    fn fast_cos(self) -> Self {
        cos(self)
    }
}

#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    ex2(x)
}

#[inline(always)]
#[allow(clippy::manual_clamp, reason = "`clamp` would keep the NaN that an infinite x makes")]
pub fn exp(x: f32) -> f32 {
    /// What `LN_2` leaves out of ln 2.
    const LN_2_REST: f32 = (core::f64::consts::LN_2 - LN_2 as f64) as f32;
    // Rounding `power` loses a little of x, and e to a tiny number is 1 plus that number.
    let power = x * LOG2_E;
    let lost = Float::mul_add(power, -LN_2, x);
    let correction = Float::mul_add(power, -LN_2_REST, lost) + 1.0;
    ex2(power) * correction.max(0.5).min(2.0)
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    /// A least-squares fit of (tanh(x) / x - 1) / x² in powers of x², for x up to 0.6.
    const FIT: [f32; 4] = [0.015_850_749, -0.052_385_427, 0.133_170_3, -0.333_328_6];
    let size = x.abs();
    let power = ex2_flushed(size * (2.0 * LOG2_E));
    let large = Float::mul_add(rcp_flushed(power + 1.0), -2.0, 1.0);
    // Near 0, that subtraction would cancel most digits.
    let square = x * x;
    let mut fit = Float::mul_add(FIT[0], square, FIT[1]);
    fit = Float::mul_add(fit, square, FIT[2]);
    fit = Float::mul_add(fit, square, FIT[3]);
    let small = Float::mul_add(fit * square, size, size);
    core::hint::select_unpredictable(size < 0.6, small, large).copysign(x)
}

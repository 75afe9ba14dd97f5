//! `f32` and `f64` behind one trait, and the modifiers that floating-point instructions share.

use std::ops::{Add, Div, Mul, Sub};

use rustc_apfloat::{Float, Round, ieee};

use super::Opcode;

pub trait Real:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + 'static
{
    /// The same format in software, for the rounding modes that Rust lacks.
    type Soft: Float;
    const SIGN: u64;
    const EXPONENT: u64;
    const IS_SINGLE: bool;

    fn read(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn widen(self) -> f64;
    fn narrow(value: f64) -> Self;
    fn fused(self, b: Self, c: Self) -> Self;

    fn soft(bits: u64) -> Self::Soft {
        Self::Soft::from_bits((bits & (Self::SIGN | (Self::SIGN - 1))).into())
    }

    fn from_soft(value: Self::Soft) -> u64 {
        Self::read(value.to_bits() as u64).bits()
    }

    /// A subnormal becomes the zero of its sign.
    fn flush(bits: u64) -> u64 {
        if bits & Self::EXPONENT == 0 { bits & Self::SIGN } else { bits }
    }
}

impl Real for f32 {
    type Soft = ieee::Single;
    const SIGN: u64 = 1 << 31;
    const EXPONENT: u64 = 0xff << 23;
    const IS_SINGLE: bool = true;

    fn read(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    /// A GPU has one single-precision NaN.
    fn bits(self) -> u64 {
        if self.is_nan() { 0x7fff_ffff } else { self.to_bits().into() }
    }

    fn widen(self) -> f64 {
        self.into()
    }

    fn narrow(value: f64) -> Self {
        value as f32
    }

    fn fused(self, b: Self, c: Self) -> Self {
        self.mul_add(b, c)
    }
}

impl Real for f64 {
    type Soft = ieee::Double;
    const SIGN: u64 = 1 << 63;
    const EXPONENT: u64 = 0x7ff << 52;
    const IS_SINGLE: bool = false;

    fn read(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn bits(self) -> u64 {
        self.to_bits()
    }

    fn widen(self) -> f64 {
        self
    }

    fn narrow(value: f64) -> Self {
        value
    }

    fn fused(self, b: Self, c: Self) -> Self {
        self.mul_add(b, c)
    }
}

/// `None` stands for round to nearest, which the host's own arithmetic does.
pub fn directed_rounding(opcode: &mut Opcode) -> Option<Round> {
    opcode.take("rn");
    opcode.choose(&[
        ("rz", Round::TowardZero),
        ("rm", Round::TowardNegative),
        ("rp", Round::TowardPositive),
    ])
}

/// `.sat`: clamps to 0..=1, with NaN becoming 0.
pub fn saturate<F: Real>(bits: u64) -> u64 {
    let value = F::read(bits).widen();
    F::narrow(if value > 0.0 { value.min(1.0) } else { 0.0 }).bits()
}

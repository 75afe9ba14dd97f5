//! One number, to and from the bytes that a kernel sees.

use std::fmt;
use std::ops::RangeInclusive;

use first_kernel_sim::{half_bits, half_value};
use first_kernel_types::Number;
use first_kernel_views::commas;
use serde::{Serialize, Serializer};

use super::description::Literal;

/// A `float` is kept as one, so that it prints as `0.1` and not as `0.10000000149011612`.
#[derive(Clone, Copy)]
pub enum Value {
    Whole(i128),
    Single(f32),
    Double(f64),
}

/// The values of an integer type. `None` for a float.
pub fn whole_range(ty: Number) -> Option<RangeInclusive<i128>> {
    let count = 1i128 << (8 * ty.bytes());
    match ty {
        Number::Bool => Some(0..=1),
        _ if ty.is_float() => None,
        _ if ty.is_signed() => Some(-count / 2..=count / 2 - 1),
        _ => Some(0..=count - 1),
    }
}

/// Refuses a number that the type would turn into another, rounding apart.
pub fn check_fit(ty: Number, number: Literal) -> Result<(), String> {
    let Some(range) = whole_range(ty) else {
        let stored = Value::read(ty, &bits(ty, number).to_le_bytes());
        let overflows = number.real().is_finite() && !stored.real().is_finite();
        return if overflows { Err(format!("{number} is too large for it")) } else { Ok(()) };
    };
    if number.whole().is_some_and(|whole| range.contains(&whole)) {
        return Ok(());
    }
    let (lowest, highest) = (commas(range.start()), commas(range.end()));
    Err(format!("{number} is not a whole number from {lowest} to {highest}"))
}

/// The low `ty.bytes()` bytes are the number. An integer that does not fit wraps round.
pub fn bits(ty: Number, number: Literal) -> u64 {
    let whole = || number.whole().unwrap_or_default() as u64;
    match ty {
        Number::Bool => whole() & 1,

        Number::F16 | Number::Bf16 => half_bits(ty, number.real() as f32),
        Number::F32 => (number.real() as f32).to_bits().into(),
        Number::F64 => number.real().to_bits(),
        _ => whole(),
    }
}

impl Value {
    /// The number that `bytes` begins with.
    pub fn read(ty: Number, bytes: &[u8]) -> Self {
        let size = ty.bytes();
        let mut padded = [0; 8];
        padded[..size].copy_from_slice(&bytes[..size]);
        let bits = u64::from_le_bytes(padded);
        let spare_bits = 64 - 8 * size;
        match ty {
            Number::F16 | Number::Bf16 => Self::Single(half_value(ty, bits)),
            Number::F32 => Self::Single(f32::from_bits(bits as u32)),
            Number::F64 => Self::Double(f64::from_bits(bits)),
            _ if ty.is_signed() => Self::Whole(((bits << spare_bits) as i64 >> spare_bits).into()),
            _ => Self::Whole(bits.into()),
        }
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Single(single) => single.into(),
            Self::Double(double) => double,
        }
    }

    /// Integers stay exact, and floats are added as doubles.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => Self::Whole(a + b),
            _ => Self::Double(self.real() + other.real()),
        }
    }

    pub fn is_below(self, other: Self) -> bool {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => a < b,
            _ => self.real() < other.real(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Single(single) => write!(f, "{single:?}"),
            Self::Double(double) => write!(f, "{double:?}"),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            // JSON has no such numbers.
            _ if !self.real().is_finite() => serializer.collect_str(self),
            Self::Whole(whole) => serializer.serialize_i128(whole),
            Self::Single(single) => serializer.serialize_f32(single),
            Self::Double(double) => serializer.serialize_f64(double),
        }
    }
}

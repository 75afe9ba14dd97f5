//! PTX's scalar types.

use crate::lanes::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bits,
    Unsigned,
    Signed,
    Float,
    /// `f16`, or two of them in 32 bits.
    Half,
    /// `bf16`, or two of them in 32 bits.
    Brain,
    Predicate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub class: Class,
    pub bits: u32,
}

impl Type {
    pub const U32: Self = Self { class: Class::Unsigned, bits: 32 };
    pub const U64: Self = Self { class: Class::Unsigned, bits: 64 };
    pub const PREDICATE: Self = Self { class: Class::Predicate, bits: 1 };

    /// Reads a name such as `u32`.
    pub fn parse(name: &str) -> Option<Self> {
        match name {
            "pred" => return Some(Self::PREDICATE),
            "f16" => return Some(Self { class: Class::Half, bits: 16 }),
            "f16x2" => return Some(Self { class: Class::Half, bits: 32 }),
            "bf16" => return Some(Self { class: Class::Brain, bits: 16 }),
            "bf16x2" => return Some(Self { class: Class::Brain, bits: 32 }),
            _ => {}
        }
        let (class, bits) = match name.split_at_checked(1)? {
            ("b", bits) => (Class::Bits, bits),
            ("u", bits) => (Class::Unsigned, bits),
            ("s", bits) => (Class::Signed, bits),
            ("f", bits @ ("32" | "64")) => (Class::Float, bits),
            _ => return None,
        };
        let bits = bits.parse().ok().filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
        Some(Self { class, bits })
    }

    pub fn bytes(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    pub fn is_half(self) -> bool {
        matches!(self.class, Class::Half | Class::Brain)
    }

    /// The bits of a floating-point type's infinity. Only a NaN has a greater magnitude.
    pub fn infinity(self) -> Option<u64> {
        match (self.class, self.bits) {
            (Class::Half, _) => Some(0x7c00),
            (Class::Brain, _) => Some(0x7f80),
            (Class::Float, 32) => Some(0xff << 23),
            (Class::Float, _) => Some(0x7ff << 52),
            _ => None,
        }
    }

    /// The bits of a float's magnitude, twice, or of each of a packed pair.
    fn magnitudes(self, value: u64) -> [u64; 2] {
        match self.is_half() {
            true => [value & 0x7fff, value >> (self.bits - 16) & 0x7fff],
            false => [value & self.mask() >> 1; 2],
        }
    }

    /// Whether the value is a NaN, or one of a packed pair is.
    pub fn is_nan(self, value: u64) -> bool {
        self.infinity().is_some_and(|limit| self.magnitudes(value).iter().any(|size| *size > limit))
    }

    pub fn is_infinite(self, value: u64) -> bool {
        self.infinity().is_some_and(|infinity| self.magnitudes(value).contains(&infinity))
    }

    pub fn is_zero(self, value: u64) -> bool {
        self.magnitudes(value) == [0; 2]
    }

    /// False if every lane is sure to hold a finite number. It compiles to vector instructions.
    #[inline]
    pub fn may_be_non_finite(self, row: &Row) -> bool {
        let (largest, size) = (self.infinity().unwrap_or(1) - 1, self.mask() >> 1);
        self.is_half()
            || row.iter().fold(0, |signs, value| signs | largest.wrapping_sub(value & size)) >> 63
                != 0
    }

    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// Widens the low bits to 64, by sign for a signed type and by zeros otherwise.
    #[inline]
    pub fn extend(self, value: u64) -> u64 {
        let sign = u64::from(self.is_signed()) << (self.bits - 1);
        ((value & self.mask()) ^ sign).wrapping_sub(sign)
    }

    /// The integer that the low bits stand for.
    #[inline]
    pub fn value(self, bits: u64) -> i128 {
        let extended = self.extend(bits);
        if self.is_signed() { i128::from(extended as i64) } else { i128::from(extended) }
    }

    /// The nearest value that this integer type holds.
    pub fn saturate(self, value: i128) -> u64 {
        let mask = i128::from(self.mask());
        let (low, high) = if self.is_signed() { (-(mask / 2) - 1, mask / 2) } else { (0, mask) };
        value.clamp(low, high) as u64
    }
}

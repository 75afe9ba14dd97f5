//! `f16` and `bf16`, alone and in pairs. Each result is worked out in `f64` and rounded once.

use super::real::Real;
use super::{Compute, Opcode, Scalar, scalar};
use crate::Number;
use crate::types::{Class, Type};

const SIGN: u64 = 0x8000;
/// A GPU has one NaN in either format.
const NAN: u64 = 0x7fff;

type Rounding = fn(f64) -> f64;

#[derive(Clone, Copy)]
pub struct Format {
    fraction_bits: i32,
    /// The exponent of the least normal number.
    least_exponent: i32,
    infinity: u64,
    flushes: bool,
    saturates: bool,
    /// `.relu`: a negative result becomes zero.
    rectifies: bool,
}

impl Format {
    /// Takes the modifiers that act on every operand or result.
    pub fn of(ty: Type, opcode: &mut Opcode) -> Self {
        let (fraction_bits, least_exponent) =
            if ty.class == Class::Half { (10, -14) } else { (7, -126) };
        Self {
            fraction_bits,
            least_exponent,
            infinity: ty.infinity().unwrap_or_default(),
            flushes: opcode.take("ftz"),
            saturates: opcode.take("sat"),
            rectifies: opcode.take("relu"),
        }
    }

    pub fn read(self, bits: u64) -> f64 {
        let magnitude = bits & NAN;
        let exponent = (magnitude >> self.fraction_bits) as i32;
        let fraction = (magnitude & ((1 << self.fraction_bits) - 1)) as f64;
        let step = |exponent: i32| 2f64.powi(self.least_exponent + exponent - self.fraction_bits);
        let size = if magnitude > self.infinity {
            f64::NAN
        } else if magnitude == self.infinity {
            f64::INFINITY
        } else if exponent > 0 {
            (fraction + f64::from(1 << self.fraction_bits)) * step(exponent - 1)
        } else if self.flushes {
            0.0
        } else {
            fraction * step(0)
        };
        if bits & SIGN == 0 { size } else { -size }
    }

    fn write(self, mut value: f64, rounding: Rounding) -> u64 {
        if self.saturates {
            value = if value > 0.0 { value.min(1.0) } else { 0.0 };
        }
        if value.is_nan() {
            return NAN;
        }
        if self.rectifies && value <= 0.0 {
            return 0;
        }
        let sign = if value.is_sign_negative() { SIGN } else { 0 };
        if value.is_infinite() {
            return sign | self.infinity;
        }
        let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(self.least_exponent);
        let steps = rounding(value * 2f64.powi(self.fraction_bits - exponent)).abs() as u64;
        let magnitude = (((exponent - self.least_exponent) as u64) << self.fraction_bits) + steps;
        if magnitude >= self.infinity {
            let rounds_inwards = rounding(0.75f64.copysign(value)) == 0.0;
            return sign | (self.infinity - u64::from(rounds_inwards));
        }
        let is_flushed = self.flushes && magnitude >> self.fraction_bits == 0;
        if is_flushed { sign } else { sign | magnitude }
    }
}

/// The bits of the nearest `f16` or `bf16`, as a kernel's `__float2half` gives them.
pub fn half_bits(number: Number, value: f32) -> u64 {
    plain_format(number).write(value.into(), f64::round_ties_even)
}

/// The value of an `f16` or a `bf16`.
pub fn half_value(number: Number, bits: u64) -> f32 {
    plain_format(number).read(bits) as f32
}

fn plain_format(number: Number) -> Format {
    let class = if number == Number::Bf16 { Class::Brain } else { Class::Half };
    Format::of(Type { class, bits: 16 }, &mut Opcode::new(""))
}

pub fn operation(opcode: &mut Opcode, ty: Type) -> Option<(usize, Compute)> {
    let format = Format::of(ty, opcode);
    opcode.take("rn");
    let keeps_nan = matches!(opcode.name, "min" | "max") && opcode.take("NaN");
    let is_approximate = matches!(opcode.name, "ex2" | "tanh") && opcode.take("approx");
    let (inputs, function): (_, fn([f64; 3]) -> f64) = match opcode.name {
        "add" => (2, |[a, b, _]| sum(a, b)),
        "sub" => (2, |[a, b, _]| sum(a, -b)),
        "mul" => (2, |[a, b, _]| a * b),
        "fma" => (3, |[a, b, c]| sum(a * b, c)),
        "neg" => (1, |[a, ..]| -a),
        "abs" => (1, |[a, ..]| a.abs()),
        "min" => (2, |[a, b, _]| extreme(a, b, true)),
        "max" => (2, |[a, b, _]| extreme(a, b, false)),
        "ex2" if is_approximate => (1, |[a, ..]| a.exp2()),
        "tanh" if is_approximate => (1, |[a, ..]| a.tanh()),
        _ => return None,
    };
    let one = move |[a, b, c, _]: [u64; 4]| {
        let values = [format.read(a), format.read(b), format.read(c)];
        if keeps_nan && (values[0].is_nan() || values[1].is_nan()) {
            return NAN;
        }
        format.write(function(values), f64::round_ties_even)
    };
    Some((inputs, Compute::Scalar(each_half(ty, Box::new(one)))))
}

pub fn atomic_add(opcode: &mut Opcode, ty: Type) -> Scalar {
    opcode.take("noftz");
    let format = Format::of(ty, opcode);
    let add = move |[old, b, ..]: [u64; 4]| {
        format.write(sum(format.read(old), format.read(b)), f64::round_ties_even)
    };
    each_half(ty, Box::new(add))
}

/// A `cvt` with half precision on either side. It packs two floats, or else converts one value.
pub fn convert(opcode: &mut Opcode, from: Type, to: Type) -> Option<(usize, Compute)> {
    let directions: [(&str, Rounding); 4] =
        [("rn", f64::round_ties_even), ("rz", f64::trunc), ("rm", f64::floor), ("rp", f64::ceil)];
    let rounding = opcode.choose(&directions).unwrap_or(f64::round_ties_even);
    let to_whole = super::convert::whole_rounding(opcode);
    // Here `.ftz` applies to single precision alone.
    let flushes = opcode.take("ftz");
    let result = Format::of(to, opcode);
    let source = Format::of(from, opcode);
    let read = move |bits: u64| {
        let value = match (from.class, from.bits) {
            (Class::Half | Class::Brain, _) => source.read(bits),
            (Class::Float, 32) => f32::read(if flushes { f32::flush(bits) } else { bits }).into(),
            (Class::Float, _) => f64::from_bits(bits),
            _ => sum((from.value(bits) >> 32 << 32) as f64, (from.value(bits) as u32).into()),
        };
        to_whole.map_or(value, |round| round(value))
    };
    let write = move |value: f64| match (to.class, to.bits) {
        (Class::Half | Class::Brain, _) => result.write(value, rounding),
        (Class::Float, _) if result.saturates => {
            let value = if value > 0.0 { value.min(1.0) } else { 0.0 };
            if to.bits == 32 { (value as f32).bits() } else { value.to_bits() }
        }
        (Class::Float, 32) => (value as f32).bits(),
        (Class::Float, _) => value.to_bits(),
        (_, 64) if value.is_nan() => 1 << 63,
        _ => to.saturate(value as i128),
    };
    if to.is_half() && to.bits == 32 {
        return Some((2, scalar(move |[a, b, ..]| write(read(a)) << 16 | write(read(b)))));
    }
    Some((1, scalar(move |[a, ..]| write(read(a)))))
}

fn each_half(ty: Type, one: Scalar) -> Scalar {
    if ty.bits == 16 {
        return one;
    }
    Box::new(move |low| one(low.map(|bits| bits >> 16)) << 16 | one(low))
}

/// An inexact sum is given an odd last bit, so that rounding it again does not err twice.
fn sum(a: f64, b: f64) -> f64 {
    let nearest = a + b;
    let part_of_b = nearest - a;
    let error = (a - (nearest - part_of_b)) + (b - part_of_b);
    if error == 0.0 || !nearest.is_finite() || nearest.to_bits() & 1 == 1 {
        nearest
    } else if error > 0.0 {
        nearest.next_up()
    } else {
        nearest.next_down()
    }
}

fn extreme(a: f64, b: f64, least: bool) -> f64 {
    f64::from_bits(super::float::extreme::<f64>(a.to_bits(), b.to_bits(), least))
}

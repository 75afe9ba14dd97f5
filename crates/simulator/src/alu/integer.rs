//! Integer arithmetic.

use super::{Compute, Opcode, scalar, wide};
use crate::types::Type;

pub fn operation(opcode: &mut Opcode, ty: Type) -> Option<(usize, Compute)> {
    let value = move |bits| ty.value(bits);
    let name = opcode.name;
    Some(match name {
        "add" if opcode.take("sat") => {
            (2, scalar(move |[a, b, ..]| ty.saturate(value(a) + value(b))))
        }
        "sub" if opcode.take("sat") => {
            (2, scalar(move |[a, b, ..]| ty.saturate(value(a) - value(b))))
        }
        "add" => (2, wide(|a, b, _| a.wrapping_add(b))),
        "sub" => (2, wide(|a, b, _| a.wrapping_sub(b))),
        "neg" => (1, wide(|a, _, _| a.wrapping_neg())),
        "abs" => (1, scalar(move |[a, ..]| value(a).unsigned_abs() as u64)),
        "min" => (2, scalar(move |[a, b, ..]| value(a).min(value(b)) as u64)),
        "max" => (2, scalar(move |[a, b, ..]| value(a).max(value(b)) as u64)),
        // A missing third operand reads as zero, so one function serves `mul` and `mad`.
        "mul" => (2, multiply_add(opcode, ty)?),
        "mad" => (3, multiply_add(opcode, ty)?),
        "mul24" => (2, multiply_add_24(opcode, ty)?),
        "mad24" => (3, multiply_add_24(opcode, ty)?),
        // PTX leaves the result of a division by zero open. Here it is all ones.
        "div" => (2, scalar(move |[a, b, ..]| value(a).checked_div(value(b)).unwrap_or(-1) as u64)),
        "rem" => (2, scalar(move |[a, b, ..]| value(a).checked_rem(value(b)).unwrap_or(-1) as u64)),
        "sad" => {
            (3, scalar(move |[a, b, c, _]| c.wrapping_add(value(a).abs_diff(value(b)) as u64)))
        }
        "dp4a" => (3, dot_product(Type { bits: 8, ..opcode.last_type()? }, ty, 0)),
        "dp2a" => {
            let first = opcode.choose(&[("lo", 0), ("hi", 2)])?;
            (3, dot_product(Type { bits: 16, ..opcode.last_type()? }, ty, first))
        }
        _ => return None,
    })
}

/// The sum and the carry out of `add.cc`, `subc`, `madc` and their like. The carry in is operand 4.
pub fn with_carry(opcode: &mut Opcode, ty: Type) -> Option<[Compute; 2]> {
    let name = opcode.name.trim_end_matches('c');
    let shift = if name == "mad" { opcode.choose(&[("lo", 0), ("hi", ty.bits)])? } else { 0 };
    let (multiplies, subtracts) = (name == "mad", name == "sub");
    let unsigned = move |bits: u64| i128::from(bits & ty.mask());
    let exact = move |[a, b, c, carry]: [u64; 4]| {
        let carry = i128::from(carry & 1);
        match (multiplies, subtracts) {
            (true, _) => unsigned((product(ty, a, b) >> shift) as u64) + unsigned(c) + carry,
            (_, true) => unsigned(a) - unsigned(b) - carry,
            _ => unsigned(a) + unsigned(b) + carry,
        }
    };
    Some([scalar(move |x| exact(x) as u64), scalar(move |x| (exact(x) >> ty.bits) as u64 & 1)])
}

fn product(ty: Type, a: u64, b: u64) -> i128 {
    ty.value(a).wrapping_mul(ty.value(b))
}

fn multiply_add(opcode: &mut Opcode, ty: Type) -> Option<Compute> {
    Some(match opcode.one_of(&["lo", "hi", "wide"])? {
        "lo" => wide(|a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        "wide" => wide(move |a, b, c| ty.extend(a).wrapping_mul(ty.extend(b)).wrapping_add(c)),
        _ => scalar(move |[a, b, c, _]| c.wrapping_add((product(ty, a, b) >> ty.bits) as u64)),
    })
}

fn multiply_add_24(opcode: &mut Opcode, ty: Type) -> Option<Compute> {
    let shift = opcode.choose(&[("lo", 0), ("hi", 16)])?;
    let narrow = Type { bits: 24, ..ty };
    Some(scalar(move |[a, b, c, _]| c.wrapping_add((product(narrow, a, b) >> shift) as u64)))
}

/// Multiplies each `part` of `a` with a byte of `b`, from byte `first` on.
fn dot_product(part: Type, b_type: Type, first: u32) -> Compute {
    let byte = Type { bits: 8, ..b_type };
    scalar(move |[a, b, c, _]| {
        let term = |i| part.value(a >> (i * part.bits)) * byte.value(b >> ((first + i) * 8));
        c.wrapping_add((0..32 / part.bits).map(term).sum::<i128>() as u64)
    })
}

//! Logic, shifts and bit fields.

use super::{Compute, Opcode, scalar, wide};
use crate::types::Type;

const NOT_FOUND: u64 = u32::MAX as u64;

pub fn operation(opcode: &mut Opcode, ty: Type) -> Option<(usize, Compute)> {
    let mask = ty.mask();
    Some(match opcode.name {
        "and" => (2, wide(|a, b, _| a & b)),
        "or" => (2, wide(|a, b, _| a | b)),
        "xor" => (2, wide(|a, b, _| a ^ b)),
        "not" => (1, wide(|a, _, _| !a)),
        "cnot" => (1, scalar(move |[a, ..]| u64::from(a & mask == 0))),
        // Unlike a CPU's, a shift by the width or more moves every bit out.
        "shl" => (2, wide(|a, b, _| a.unbounded_shl(b as u32))),
        "shr" if ty.is_signed() => {
            (2, wide(move |a, b, _| (ty.extend(a) as i64).unbounded_shr(b as u32) as u64))
        }
        "shr" => (2, wide(move |a, b, _| (a & mask).unbounded_shr(b as u32))),
        "shf" => (3, funnel_shift(opcode)?),
        "popc" => (1, scalar(move |[a, ..]| (a & mask).count_ones().into())),
        "clz" => (1, scalar(move |[a, ..]| ((a & mask).leading_zeros() + ty.bits - 64).into())),
        "brev" => (1, scalar(move |[a, ..]| a.reverse_bits() >> (64 - ty.bits))),
        "bfind" => (1, find_top_bit(ty, opcode.take("shiftamt"))),
        "bfe" => (3, scalar(move |[a, start, length, _]| extract(ty, a, start, length))),
        "bfi" => (4, scalar(insert)),
        "bmsk" => (2, field_mask(opcode)?),
        "szext" => (2, extend_low_bits(opcode, ty)?),
        "prmt" => (3, scalar(permute)),
        "fns" => (3, scalar(find_nth_set)),
        _ => return None,
    })
}

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// What the instruction's `.clamp` or `.wrap` makes of a number of bits.
fn bit_count(opcode: &mut Opcode) -> Option<impl Fn(u64) -> u32 + use<>> {
    let clamp = opcode.choose(&[("clamp", true), ("wrap", false)])?;
    Some(move |count: u64| if clamp { (count as u32).min(32) } else { count as u32 & 31 })
}

fn field_mask(opcode: &mut Opcode) -> Option<Compute> {
    let bits = bit_count(opcode)?;
    Some(scalar(move |[start, length, ..]| low_bits(bits(length)) << bits(start)))
}

fn extend_low_bits(opcode: &mut Opcode, ty: Type) -> Option<Compute> {
    let bits = bit_count(opcode)?;
    Some(scalar(move |[a, length, ..]| extract(ty, a, 0, bits(length).into())))
}

fn funnel_shift(opcode: &mut Opcode) -> Option<Compute> {
    let left = opcode.choose(&[("l", true), ("r", false)])?;
    let bits = bit_count(opcode)?;
    Some(scalar(move |[low, high, count, _]| {
        let count = bits(count);
        let both = high << 32 | low & low_bits(32);
        if left { both << count >> 32 } else { both >> count }
    }))
}

fn find_top_bit(ty: Type, as_shift: bool) -> Compute {
    scalar(move |[a, ..]| {
        let value = ty.value(a);
        let magnitude = if value < 0 { !value } else { value };
        let found = magnitude.checked_ilog2();
        found.map_or(NOT_FOUND, |bit| u64::from(if as_shift { ty.bits - 1 - bit } else { bit }))
    })
}

fn extract(ty: Type, a: u64, start: u64, length: u64) -> u64 {
    let (start, length) = (start as u32 & 0xff, length as u32 & 0xff);
    if length == 0 {
        return 0;
    }
    let shifted = ty.value(a).unbounded_shr(start) as u64;
    Type { bits: length.min(64), ..ty }.extend(shifted)
}

fn insert([field, into, start, length]: [u64; 4]) -> u64 {
    let start = start as u32 & 0xff;
    let mask = low_bits(length as u32 & 0xff).unbounded_shl(start);
    into & !mask | field.unbounded_shl(start) & mask
}

fn permute([a, b, selectors, _]: [u64; 4]) -> u64 {
    let bytes = (b << 32 | a & low_bits(32)).to_le_bytes();
    let pick = |i: usize| {
        let selector = selectors >> (4 * i);
        let byte = bytes[selector as usize & 7];
        if selector & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
    };
    u32::from_le_bytes(std::array::from_fn(pick)).into()
}

fn find_nth_set([mask, base, offset, _]: [u64; 4]) -> u64 {
    let (base, offset) = (base & 31, offset as i32);
    let is_set = |bit: &u64| mask >> bit & 1 != 0;
    let skipped = offset.unsigned_abs().saturating_sub(1) as usize;
    let found = match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
    };
    found.unwrap_or(NOT_FOUND)
}

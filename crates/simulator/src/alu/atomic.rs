//! What an atomic instruction stores, given the old value.

use super::Scalar;
use super::real::Real;
use crate::types::Type;

pub const NAMES: [&str; 10] =
    ["add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Exchange,
    CompareAndSwap,
    /// Doing it twice is the same as doing it once, as with a maximum.
    Idempotent,
    Accumulating,
}

/// The update's operands are the old value, `b`, `c`, and 1 if the memory is shared.
pub fn atomic(opcode: &mut super::Opcode, ty: Type) -> Option<(Scalar, Update)> {
    let name = opcode.one_of(&NAMES)?;
    if ty.is_half() {
        return (name == "add")
            .then(|| (super::half::atomic_add(opcode, ty), Update::Accumulating));
    }
    let mask = ty.mask();
    let update: Scalar = match (name, ty.is_float(), ty.bits) {
        // Global memory's adder flushes subnormals; shared memory's does not.
        ("add", true, 32) => Box::new(|[old, b, _, shared]| {
            let flush = |bits| if shared == 0 { f32::flush(bits) } else { bits };
            flush((f32::read(flush(old)) + f32::read(flush(b))).bits())
        }),
        ("add", true, _) => Box::new(|[old, b, ..]| (f64::read(old) + f64::read(b)).bits()),
        (_, true, _) => return None,
        ("add", ..) => Box::new(|[old, b, ..]| old.wrapping_add(b)),
        ("min", ..) => Box::new(move |[old, b, ..]| ty.value(old).min(ty.value(b)) as u64),
        ("max", ..) => Box::new(move |[old, b, ..]| ty.value(old).max(ty.value(b)) as u64),
        ("inc", ..) => Box::new(move |[old, b, ..]| if old >= b & mask { 0 } else { old + 1 }),
        ("dec", ..) => {
            Box::new(move |[old, b, ..]| if old == 0 || old > b & mask { b } else { old - 1 })
        }
        ("and", ..) => Box::new(|[old, b, ..]| old & b),
        ("or", ..) => Box::new(|[old, b, ..]| old | b),
        ("xor", ..) => Box::new(|[old, b, ..]| old ^ b),
        ("exch", ..) => Box::new(|[_, b, ..]| b),
        _ => Box::new(move |[old, b, c, _]| if old == b & mask { c } else { old }),
    };
    let kind = match name {
        "exch" => Update::Exchange,
        "cas" => Update::CompareAndSwap,
        "min" | "max" | "and" | "or" => Update::Idempotent,
        _ => Update::Accumulating,
    };
    Some((update, kind))
}

//! Comparisons, and the logic that `setp` and `set` can apply to their outcome.

use super::real::Real;
use super::{Compute, Opcode, wide};
use crate::types::Type;

const LESS: u64 = 1;
const EQUAL: u64 = 2;
const GREATER: u64 = 4;
const UNORDERED: u64 = 8;

/// Each comparison as the set of outcomes for which it holds.
const TESTS: [(&str, u64); 18] = [
    ("eq", EQUAL),
    ("ne", LESS | GREATER),
    ("lt", LESS),
    ("le", LESS | EQUAL),
    ("gt", GREATER),
    ("ge", GREATER | EQUAL),
    ("lo", LESS),
    ("ls", LESS | EQUAL),
    ("hi", GREATER),
    ("hs", GREATER | EQUAL),
    ("equ", UNORDERED | EQUAL),
    ("neu", UNORDERED | LESS | GREATER),
    ("ltu", UNORDERED | LESS),
    ("leu", UNORDERED | LESS | EQUAL),
    ("gtu", UNORDERED | GREATER),
    ("geu", UNORDERED | GREATER | EQUAL),
    ("num", LESS | EQUAL | GREATER),
    ("nan", UNORDERED),
];

pub fn compare(opcode: &mut Opcode, ty: Type) -> Option<Compute> {
    let holds = opcode.choose(&TESTS)?;
    if ty.is_half() {
        let format = super::half::Format::of(ty, opcode);
        return Some(super::scalar(move |[a, b, ..]| test(holds, format.read(a), format.read(b))));
    }
    Some(match (ty.is_float(), ty.bits) {
        (true, 32) if opcode.take("ftz") => by_key(holds, |bits| f32::read(f32::flush(bits))),
        (true, 32) => by_key(holds, f32::read),
        (true, _) => by_key(holds, f64::read),
        (false, _) => {
            // With the sign bit flipped, signed numbers sort as unsigned ones.
            let (mask, sign) = (ty.mask(), u64::from(ty.is_signed()) << (ty.bits - 1));
            by_key(holds, move |bits| (bits & mask) ^ sign)
        }
    })
}

fn by_key<K: PartialOrd>(holds: u64, key: impl Fn(u64) -> K + Send + Sync + 'static) -> Compute {
    wide(move |a, b, _| test(holds, key(a), key(b)))
}

#[inline]
fn test<K: PartialOrd>(holds: u64, a: K, b: K) -> u64 {
    let ordered = u64::from(a < b) * LESS + u64::from(a == b) * EQUAL + u64::from(a > b) * GREATER;
    u64::from((ordered + u64::from(ordered == 0) * UNORDERED) & holds != 0)
}

/// Joins a comparison's outcome, inverted or not, to a predicate, and gives `truth` or 0.
pub fn combine(logic: Option<&str>, inverted: bool, truth: u64) -> Compute {
    let join: fn(u64, u64) -> u64 = match logic {
        Some("and") => |a, b| a & b,
        Some("or") => |a, b| a | b,
        Some(_) => |a, b| a ^ b,
        None => |a, _| a,
    };
    super::scalar(move |[outcome, other, ..]| {
        (join(outcome ^ u64::from(inverted), other) & 1) * truth
    })
}

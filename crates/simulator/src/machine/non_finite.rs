//! Marks a NaN that is made from numbers, and an infinity that is made from finite ones.

use crate::alu::{Floats, Role};
use crate::checks::{Cause, Origin, Taint, Touch};
use crate::program::Input;

/// One lane's part in a computation.
pub struct Step<'a> {
    pub role: Role,
    pub from: &'a [Input; 4],
    pub values: [u64; 4],
    pub taints: [Option<Taint>; 4],
    pub result: u64,
}

impl Step<'_> {
    /// The mark on the result.
    pub fn mark(&self, here: Touch) -> Option<Taint> {
        let marks = self.taints.map(|taint| taint.filter(Taint::is_defined));
        match self.role {
            Role::Floats(floats) if floats.to.is_nan(self.result) => self.nan(floats, here),
            Role::Floats(floats) => self.overflow(floats, here),
            Role::Selects => marks[usize::from(self.values[2] & 1 == 0)],
            // Calls move floats as bits, and so do pairs of halves.
            Role::Moves => {
                (0..4).find_map(|at| marks[at].filter(|_| is_moved(self.values[at], self.result)))
            }
            _ => None,
        }
    }

    /// The first operand with this mark, and its value.
    fn marked(&self, cause: Cause) -> Option<(Taint, u64)> {
        let mut all = self.taints.into_iter().zip(self.values);
        all.find_map(|(taint, value)| Some((taint.filter(|one| one.origin.cause == cause)?, value)))
    }

    fn nan(&self, floats: Floats, here: Touch) -> Option<Taint> {
        let is_new = !self.values[..floats.inputs].iter().any(|&value| floats.from.is_nan(value));
        let new = is_new.then(|| Taint::suspicious(Origin::new(Cause::NotANumber, here)));
        self.marked(Cause::NotANumber).map(|(taint, _)| taint).or(new)
    }

    /// A division by the infinity gives a zero, which keeps the mark if a sum overflowed. After an
    /// exponential that zero is the right answer, as in `1 / (1 + expf(-x))`.
    fn overflow(&self, floats: Floats, here: Touch) -> Option<Taint> {
        if floats.overflows(self.values, self.result) {
            let is_a_square = floats.inputs > 1 && self.from[0] == self.from[1];
            let origin = Origin::new(Cause::Overflow, here);
            return Some(Taint::suspicious(Origin {
                is_a_sum: floats.adds || is_a_square,
                ..origin
            }));
        }
        let (taint, value) = self.marked(Cause::Overflow)?;
        let is_absorbed = floats.divides && taint.origin.is_a_sum || floats.from.is_zero(value);
        let is_kept =
            floats.to.is_infinite(self.result) || is_absorbed && floats.to.is_zero(self.result);
        is_kept.then_some(taint)
    }
}

/// Whether a value of 16, 32 or 64 bits is still there, perhaps beside another.
fn is_moved(value: u64, result: u64) -> bool {
    /// The exponent of a `half`, and the top of a `bf16`'s.
    const NON_FINITE_HALF: u64 = 0x7c00;
    let has_word =
        value as u32 != 0 && [result, result >> 32].iter().any(|&word| word as u32 == value as u32);
    let has_half = value & NON_FINITE_HALF == NON_FINITE_HALF
        && [result, result >> 16].iter().any(|&half| half as u16 == value as u16);
    value == result || has_word || has_half
}

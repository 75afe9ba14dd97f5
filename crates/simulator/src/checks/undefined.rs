//! Values that are not what they seem. The machine carries these marks along with the values.

use super::{Position, Touch};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Read from memory that nothing had written.
    Unwritten,
    /// A variable that was never given a value.
    Unset,
    /// Shuffled from the lane whose number is the touch's offset, and which took no part.
    AbsentLane,
    DivisionByZero,
    /// A NaN made from numbers. It is well defined, so only a warning follows it.
    NotANumber,
    /// An infinity made from finite numbers. Only a warning follows this too.
    Overflow,
    /// Read from shared memory while an asynchronous copy to it was under way.
    UnfinishedCopy,
}

/// Where a marked value came from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub cause: Cause,
    pub touch: Touch,
    /// Nothing at all had been written to that memory.
    pub was_untouched: bool,
    pub may_be_padding: bool,
    /// What overflowed was a sum or a square.
    pub is_a_sum: bool,
    /// The branch by which the threads that would have supplied the value left the kernel.
    pub departure: Option<Position>,
}

/// The mark on one lane's value.
#[derive(Clone, Copy)]
pub struct Taint {
    /// The undefined bits. A NaN or an overflow has none.
    pub bits: u64,
    /// It has been through arithmetic, and was not only copied.
    pub is_computed: bool,
    pub origin: Origin,
}

/// What an undefined value went on to decide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Branch,
    Address,
    Result,
    /// It is the old value of an atomic update.
    Update,
    Print,
}

impl Origin {
    pub fn new(cause: Cause, touch: Touch) -> Self {
        Self {
            cause,
            touch,
            was_untouched: false,
            may_be_padding: false,
            is_a_sum: false,
            departure: None,
        }
    }
}

impl Taint {
    /// A value of which every bit is undefined.
    pub fn whole(origin: Origin) -> Self {
        Self { bits: u64::MAX, is_computed: true, origin }
    }

    /// The mark on a value that is well defined, and probably not what was meant.
    pub fn suspicious(origin: Origin) -> Self {
        Self { bits: 0, ..Self::whole(origin) }
    }

    pub fn is_defined(&self) -> bool {
        matches!(self.origin.cause, Cause::NotANumber | Cause::Overflow)
    }
}

//! What a value was worked out from, as far as the code shows.

/// A set of the things that a value may be worked out from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lineage(pub u64);

impl Lineage {
    /// Something else that could be an address: a loaded value, or a function's parameter.
    pub const UNKNOWN: Self = Self(1 << 3);
    pub const LOCAL: Self = Self(1 << 4);
    pub const LOADED: Self = Self(1 << 5);
    /// A register that several instructions write, so that its value depends on the way taken.
    pub const MERGED: Self = Self(1 << 6);
    /// A value that another thread may be changing: from a volatile or atomic access.
    pub const POLLED: Self = Self(1 << 7);
    /// A thread's index within its block.
    pub const THREAD: Self = Self(1 << 8);
    const FIRST_BLOCK_AXIS: usize = 9;
    const FIRST_ALIAS: usize = 12;
    const FIRST_ARGUMENT: usize = 15;

    pub fn of_thread_axis(axis: usize) -> Self {
        Self(1 << axis) | Self::THREAD
    }

    pub fn of_block_axis(axis: usize) -> Self {
        Self(1 << axis | 1 << (Self::FIRST_BLOCK_AXIS + axis))
    }

    pub fn has_block_axis(self, axis: usize) -> bool {
        self.has(Self(1 << (Self::FIRST_BLOCK_AXIS + axis)))
    }

    /// A kernel's second or later name for its `extern __shared__` array, counted from 0.
    pub fn of_alias(index: usize) -> Self {
        if index < 3 { Self(1 << (Self::FIRST_ALIAS + index)) } else { Self::UNKNOWN }
    }

    /// Which of those names an address comes from. The first name gives 0.
    pub fn alias(self) -> Option<u64> {
        (!self.has(Self::UNKNOWN)).then_some(self.0 >> Self::FIRST_ALIAS & 7)
    }

    pub fn of_argument(index: usize) -> Self {
        1u64.checked_shl((Self::FIRST_ARGUMENT + index) as u32).map_or(Self::UNKNOWN, Self)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// A bit for each of x, y and z.
    pub fn axes(self) -> u64 {
        self.0 & 7
    }

    /// Whether every thread of a launch gets the same value.
    pub fn is_uniform(self) -> bool {
        self.0.trailing_zeros() as usize >= Self::FIRST_ARGUMENT
    }

    pub fn arguments(self) -> impl Iterator<Item = usize> {
        (0..64 - Self::FIRST_ARGUMENT).filter(move |&index| self.has(Self::of_argument(index)))
    }
}

impl std::ops::BitOr for Lineage {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

//! What was seen of a line beside its counts. It tells one cause of a cost from another.
#![allow(missing_docs, reason = "only the simulator fills these in")]

/// How far apart neighbouring lanes were, in the accesses that wasted something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    #[default]
    Unseen,
    /// Most were this many bytes apart.
    Even(u64),
    /// Evenly, but by different distances from one access to the next. This is the first.
    Changing(u64),
    Scattered,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub global_loads: Spacing,
    pub global_stores: Spacing,
    pub shared: Spacing,
    /// The kernel never touches most of what lies between the bytes that this line does.
    pub leaves_gaps: bool,
    /// Of the divergent branches, those that did not just cut a warp in two runs of lanes.
    pub interleaved_branches: u64,
    /// The idle lanes that had taken the branch. The rest had not.
    pub idle_after_taking: u64,
    /// Local loads in the reader's own code, and not in NVIDIA's.
    pub own_local_loads: u64,
    /// Atomics that a block could combine first: not swaps, which locks are made of.
    pub can_combine_atomics: bool,
    /// The bytes that threads of the first block loaded, unless a whole warp loaded the same.
    pub sampled_bytes: u64,
    /// Those that the same thread had loaded before, and those that only another had.
    pub own_repeats: u64,
    pub others_repeats: u64,
    pub widens_a_float: bool,
    pub narrows_a_double: bool,
}

impl Spacing {
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (only, Self::Unseen) | (Self::Unseen, only) => only,
            (Self::Scattered, _) | (_, Self::Scattered) => Self::Scattered,
            (Self::Even(first), Self::Even(second)) if first == second => self,
            (Self::Even(first) | Self::Changing(first), _) => Self::Changing(first),
        }
    }
}

impl Evidence {
    pub fn add(&mut self, other: &Self) {
        self.global_loads = self.global_loads.and(other.global_loads);
        self.global_stores = self.global_stores.and(other.global_stores);
        self.shared = self.shared.and(other.shared);
        self.leaves_gaps |= other.leaves_gaps;
        self.interleaved_branches += other.interleaved_branches;
        self.idle_after_taking += other.idle_after_taking;
        self.own_local_loads += other.own_local_loads;
        self.can_combine_atomics |= other.can_combine_atomics;
        self.sampled_bytes += other.sampled_bytes;
        self.own_repeats += other.own_repeats;
        self.others_repeats += other.others_repeats;
        self.widens_a_float |= other.widens_a_float;
        self.narrows_a_double |= other.narrows_a_double;
    }
}

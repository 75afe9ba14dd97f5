//! A moment in the streams' work.

use crate::small_map::SmallMap;

/// For each stream, how many of its items come before the moment.
#[derive(Clone, Default, PartialEq)]
pub struct Clock(SmallMap<usize, u64>);

impl Clock {
    pub fn get(&self, stream: usize) -> u64 {
        self.0.get(&stream).copied().unwrap_or(0)
    }

    pub fn set(&mut self, stream: usize, count: u64) {
        *self.0.or_insert(stream, 0) = count;
    }

    /// Each stream and its count.
    pub fn counts(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.entries().iter().copied()
    }

    pub fn retain(&mut self, keep: impl Fn(usize, u64) -> bool) {
        self.0.retain(|&(stream, count)| keep(stream, count));
    }

    pub fn join(&mut self, other: &Self) {
        for (stream, count) in other.counts() {
            self.set(stream, count.max(self.get(stream)));
        }
    }
}

impl FromIterator<(usize, u64)> for Clock {
    fn from_iter<I: IntoIterator<Item = (usize, u64)>>(counts: I) -> Self {
        let mut clock = Self::default();
        for (stream, count) in counts {
            clock.set(stream, count);
        }
        clock
    }
}

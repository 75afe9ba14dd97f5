//! A moment in the streams' work.

use std::collections::BTreeMap;

/// For each stream, how many of its items come before the moment.
#[derive(Clone, Default, PartialEq)]
pub struct Clock(BTreeMap<usize, u64>);

impl Clock {
    pub fn get(&self, stream: usize) -> u64 {
        self.0.get(&stream).copied().unwrap_or(0)
    }

    pub fn set(&mut self, stream: usize, count: u64) {
        self.0.insert(stream, count);
    }

    /// Each stream and its count.
    pub fn counts(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().map(|(&stream, &count)| (stream, count))
    }

    pub fn retain(&mut self, keep: impl Fn(usize, u64) -> bool) {
        self.0.retain(|&stream, count| keep(stream, *count));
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

//! How many atomics fall on each address.

use std::collections::HashMap;

use crate::checks::{Access, Region};
use crate::lanes;

/// Keyed by a buffer's base or a shared array's number, plus an offset.
type Lengths = HashMap<u64, u64>;

#[derive(Default)]
pub struct Queues {
    global: Lengths,
    /// The current block's.
    shared: Lengths,
}

impl Queues {
    pub fn start_block(&mut self) {
        self.shared.clear();
    }

    /// Returns the longest queue that the access has joined.
    pub fn add(&mut self, access: &Access) -> u64 {
        let (lengths, base) = match access.region {
            Region::Global(base) => (&mut self.global, base),
            Region::Shared(index) => (&mut self.shared, (index as u64) << 32),
            _ => return 0,
        };
        let mut longest = 0;
        for lane in lanes::each(access.valid) {
            let length = lengths.entry(base + access.offsets[lane]).or_default();
            *length += 1;
            longest = longest.max(*length);
        }
        longest
    }
}

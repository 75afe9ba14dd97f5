//! The last few accesses of one sort, to tell what a thread did to a place just before.

use std::collections::VecDeque;

use super::{Access, Region};
use crate::lanes::{self, Row};

const KEPT: usize = 4;

#[derive(Default)]
pub struct Recent(VecDeque<Seen>);

struct Seen {
    region: Region,
    first_thread: u32,
    lanes: u32,
    offsets: Row,
}

impl Recent {
    pub fn note(&mut self, access: &Access) {
        self.0.truncate(KEPT - 1);
        self.0.push_front(Seen {
            region: access.region,
            first_thread: access.first_thread,
            lanes: access.valid,
            offsets: *access.offsets,
        });
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The lanes of `access` that have lately been at the same place.
    #[inline]
    pub fn repeated_by(&self, access: &Access) -> u32 {
        if self.0.is_empty() {
            return 0;
        }
        let mut repeated = 0;
        for seen in &self.0 {
            if seen.first_thread == access.first_thread && seen.region == access.region {
                let is_same = |lane: usize| seen.offsets[lane] == access.offsets[lane];
                repeated |= lanes::filter(seen.lanes & access.valid, is_same);
            }
        }
        repeated
    }
}

//! The loads of a launch's first block that fetch what it has fetched before.

use std::collections::HashSet;

use first_kernel_profile::Evidence;

use crate::checks::{Access, AccessKind};
use crate::lanes;
use crate::program::Strength;

/// Later loads are not sampled.
const MOST_LOADS: usize = 1 << 19;

#[derive(Default)]
pub struct Repeats {
    blocks_started: u32,
    loads: usize,
    addresses: HashSet<u64>,
    /// Each with a thread that has loaded it.
    own: HashSet<(u64, u32)>,
}

impl Repeats {
    pub fn start_block(&mut self) {
        self.blocks_started += 1;
    }

    pub fn add(&mut self, base: u64, access: &Access, evidence: &mut Evidence) {
        let is_sampled = self.blocks_started == 1 && self.loads < MOST_LOADS;
        if !is_sampled
            || access.kind != AccessKind::Read
            || access.strength != Strength::Plain
            || access.is_library
        {
            return;
        }
        // One fetch serves a warp whose lanes all want the same.
        let first = access.offsets[lanes::first(access.valid)];
        if lanes::each(access.valid).all(|lane| access.offsets[lane] == first) {
            return;
        }
        let bytes = access.width as u64;
        for lane in lanes::each(access.valid) {
            let address = base + access.offsets[lane];
            self.loads += 1;
            evidence.sampled_bytes += bytes;
            if !self.own.insert((address, access.first_thread + lane as u32)) {
                evidence.own_repeats += bytes;
            } else if !self.addresses.insert(address) {
                evidence.others_repeats += bytes;
            }
        }
    }
}

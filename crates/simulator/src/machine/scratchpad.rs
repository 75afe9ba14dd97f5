//! Shared and local memory, which hold a marked value as a register does.

use std::collections::BTreeMap;

use crate::checks::Taint;
use crate::memory::Written;

/// Fresh local memory holds junk rather than zeros, as on a GPU.
const JUNK: u8 = 0xCD;

#[derive(Default)]
pub struct Scratchpad {
    pub bytes: Vec<u8>,
    pub written: Written,
    pub stains: Stains,
}

/// The mark on each byte to which a marked value was stored.
#[derive(Default)]
pub struct Stains(BTreeMap<usize, Taint>);

impl Scratchpad {
    pub fn new(len: usize) -> Self {
        Self { bytes: vec![0; len], ..Self::default() }
    }

    /// A new block takes it over, with the last one's values, which count as uninitialised.
    pub fn reset(&mut self) {
        self.written = Written::none(self.bytes.len());
        self.stains.0.clear();
    }
}

impl Stains {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, offset: usize, width: usize, taint: Taint) {
        for byte in 0..width {
            let bits = taint.bits >> (8 * byte) & 0xff;
            if bits != 0 || taint.is_defined() {
                self.0.insert(offset + byte, Taint { bits, ..taint });
            }
        }
    }

    pub fn remove(&mut self, offset: usize, width: usize) {
        while let Some((&byte, _)) = self.0.range(offset..offset + width).next() {
            self.0.remove(&byte);
        }
    }

    pub fn get(&self, offset: usize, width: usize) -> Option<Taint> {
        let bytes = self.0.range(offset..offset + width);
        let taints = bytes
            .map(|(byte, taint)| Taint { bits: taint.bits << (8 * (byte - offset)), ..*taint });
        taints.reduce(|first, next| Taint {
            bits: first.bits | next.bits,
            ..if first.is_defined() { next } else { first }
        })
    }
}

/// A warp's local memory: each lane's stack, one after another.
#[derive(Default)]
pub struct Locals {
    pub pad: Scratchpad,
    stack_bytes: usize,
}

impl Locals {
    /// Where a byte of a lane's stack lies in the scratchpad.
    #[inline]
    pub fn place(&self, lane: usize, offset: usize) -> usize {
        lane * self.stack_bytes + offset
    }

    /// A new frame takes these bytes of each lane's stack.
    pub fn reserve(&mut self, start: usize, len: usize, lanes: u32) {
        if start + len > self.stack_bytes {
            self.grow((start + len).next_power_of_two().max(64));
        }
        for lane in crate::lanes::each(lanes) {
            let place = self.place(lane, start);
            self.pad.written.fill(place..place + len, false);
            self.pad.stains.remove(place, len);
        }
    }

    fn grow(&mut self, stack_bytes: usize) {
        let old = std::mem::take(self);
        self.stack_bytes = stack_bytes;
        self.pad.bytes = vec![JUNK; 32 * stack_bytes];
        self.pad.written = Written::none(32 * stack_bytes);
        for lane in 0..32 {
            let (from, to) = (old.place(lane, 0), self.place(lane, 0));
            let (stack, shift) = (from..from + old.stack_bytes, to - from);
            self.pad.bytes[to..][..stack.len()].copy_from_slice(&old.pad.bytes[stack.clone()]);
            self.pad.written.fill(to..to + stack.len(), true);
            for gap in old.pad.written.gaps(stack.clone()) {
                self.pad.written.fill(gap.start + shift..gap.end + shift, false);
            }
            for (byte, taint) in old.pad.stains.0.range(stack) {
                self.pad.stains.0.insert(byte + shift, *taint);
            }
        }
    }
}

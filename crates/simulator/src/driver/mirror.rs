//! Pinned and managed memory, which lies in the program. The simulator works on a copy of a part.

use std::ops::Range;

use super::pointers::{FromWord, Host};
use super::process;
use super::wire::Ask;
use crate::memory::Bytes;

/// Room on each side of the memory, so that an overrun is blamed on the right buffer.
pub const MARGIN: usize = 1 << 16;
/// Changes are written back in pieces of up to this many bytes.
const PIECE: usize = 1 << 15;

pub struct Mirror {
    start: Host,
    len: usize,
    is_ours: bool,
    /// The part that has been read, as it was then and as it is now.
    loaded: Range<usize>,
    before: Vec<u8>,
    now: Vec<u8>,
}

impl Mirror {
    pub fn allocate(len: usize) -> Option<Self> {
        let address = process::allocate(len.checked_add(2 * MARGIN)?)? + MARGIN as u64;
        // SAFETY: that memory lasts until this is dropped.
        let mut mirror = unsafe { Self::of(address, len) };
        mirror.is_ours = true;
        Some(mirror)
    }

    /// # Safety
    /// The program must keep these bytes for as long as the device uses them.
    pub unsafe fn of(address: u64, len: usize) -> Self {
        // SAFETY: as this function requires.
        let start = unsafe { Host::from_word(address) };
        Self { start, len, is_ours: false, loaded: 0..0, before: Vec::new(), now: Vec::new() }
    }

    pub fn address(&self) -> u64 {
        self.start.address()
    }
}

impl Bytes for Mirror {
    fn all(&mut self) -> &mut [u8] {
        self.part(0..self.len)
    }

    fn part(&mut self, part: Range<usize>) -> &mut [u8] {
        if part.start < self.loaded.start || part.end > self.loaded.end {
            self.write_back();
            // SAFETY: the part lies within the memory.
            self.before = unsafe { self.start.offset(part.start).bytes(part.len()) }.into();
            (self.now, self.loaded) = (self.before.clone(), part.clone());
        }
        &mut self.now[part.start - self.loaded.start..][..part.len()]
    }

    /// Another thread of the program may be writing other parts, so those are left alone.
    fn write_back(&mut self) {
        let (before, now) = (std::mem::take(&mut self.before), std::mem::take(&mut self.now));
        let pieces = before.chunks(PIECE).zip(now.chunks(PIECE)).enumerate();
        for (index, (before, now)) in pieces.filter(|(_, (before, now))| before != now) {
            let differs = |at: &usize| before[*at] != now[*at];
            let first = (0..now.len()).find(differs).unwrap_or(0);
            let last = (0..now.len()).rfind(differs).unwrap_or(0);
            let to = self.start.offset(self.loaded.start + index * PIECE + first);
            // SAFETY: these bytes were read from there.
            unsafe { to.write(&now[first..=last]) };
        }
        self.loaded = 0..0;
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        if self.is_ours {
            let whole = [self.address() - MARGIN as u64, (self.len + 2 * MARGIN) as u64];
            // SAFETY: `allocate` made this, with this length.
            unsafe { process::ask(Ask::Release, whole, &[]) };
        }
    }
}

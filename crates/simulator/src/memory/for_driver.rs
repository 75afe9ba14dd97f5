//! What only the driver does with memory: freeing it, and copying to and from it.

use super::{Buffer, Kind, Memory, Written, address};

/// Freed buffers are remembered, so that a late use is told from a wild pointer.
const REMEMBERED_FREES: usize = 1 << 16;

impl Memory {
    pub fn used(&self) -> usize {
        self.used
    }

    pub fn free(&mut self, base: u64) {
        let Some(buffer) = self.buffers.get_mut(&base).filter(|buffer| buffer.kind != Kind::Freed)
        else {
            return;
        };
        self.used -= if buffer.kind == Kind::Pinned { 0 } else { buffer.len };
        (buffer.bytes, buffer.written, buffer.kind) = (Box::new([]), Written::all(0), Kind::Freed);
        if !address::is_device(base) {
            // The host's allocator will hand this address out again.
            self.buffers.remove(&base);
            return;
        }
        self.freed.push_back(base);
        if self.freed.len() > REMEMBERED_FREES
            && let Some(oldest) = self.freed.pop_front()
        {
            self.buffers.remove(&oldest);
        }
    }

    /// Counts as a write by the device to every pinned buffer.
    pub fn touch_pinned(&mut self) {
        for buffer in self.buffers.values_mut().filter(|buffer| buffer.kind == Kind::Pinned) {
            buffer.version += 1;
        }
    }

    /// The live buffer that holds all `len` bytes at `address`, and their offset in it.
    pub fn span(&mut self, address: u64, len: usize) -> Option<(&mut Buffer, usize)> {
        let (base, buffer) = self.buffers.range_mut(..=address).next_back()?;
        let offset = address::as_index(address - base);
        (buffer.kind != Kind::Freed && offset.checked_add(len)? <= buffer.len)
            .then_some((buffer, offset))
    }
}

//! What only the driver does with memory: freeing it, and copying to and from it.

use std::collections::VecDeque;

use super::{Buffer, Kind, Memory, Written, address};

/// Freed buffers are remembered, so that a late use is told from a wild pointer.
const REMEMBERED_FREES: usize = 1 << 16;
/// Host memory must be kept to be remembered, or its address would be handed out again.
const KEPT_FREES: usize = 8;
const LARGEST_KEPT: usize = 64 << 20;

#[derive(Default)]
pub struct Freed {
    on_device: VecDeque<u64>,
    on_host: VecDeque<u64>,
}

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
        (buffer.written, buffer.kind) = (Written::all(0), Kind::Freed);
        buffer.bytes.write_back();
        let (freed, most) = if address::is_device(base) {
            buffer.bytes = Box::new(Vec::new());
            (&mut self.freed.on_device, REMEMBERED_FREES)
        } else if buffer.margin > 0 && buffer.len <= LARGEST_KEPT {
            (&mut self.freed.on_host, KEPT_FREES)
        } else {
            self.buffers.remove(&base);
            return;
        };
        freed.push_back(base);
        if freed.len() > most
            && let Some(oldest) = freed.pop_front()
        {
            self.buffers.remove(&oldest);
        }
    }

    /// The buffers that lie in the host's memory, freed ones too.
    pub fn on_host(&mut self) -> impl Iterator<Item = (u64, &mut Buffer)> {
        let below_the_device = self.buffers.range_mut(..address::of_device_slot(0));
        below_the_device.map(|(&base, buffer)| (base, buffer))
    }

    pub fn live(&self) -> impl Iterator<Item = u64> {
        self.buffers.iter().filter(|(_, buffer)| buffer.kind != Kind::Freed).map(|(&base, _)| base)
    }

    pub fn write_back(&mut self) {
        self.on_host().for_each(|(_, buffer)| buffer.bytes.write_back());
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

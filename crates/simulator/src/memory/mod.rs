//! Global memory: the buffers that outlive a launch.

pub mod address;
#[cfg(feature = "driver")]
mod for_driver;
mod written;

use std::collections::BTreeMap;

pub use written::Written;

use crate::{Error, card};

/// A buffer's bytes. The driver supplies ones that the host can reach too.
pub trait Bytes: Send {
    fn all(&mut self) -> &mut [u8];

    #[cfg(feature = "driver")]
    fn part(&mut self, part: std::ops::Range<usize>) -> &mut [u8] {
        &mut self.all()[part]
    }

    /// Lets the host see what has changed. The host's own changes are seen from then on.
    #[cfg(feature = "driver")]
    fn write_back(&mut self) {}
}

impl Bytes for Vec<u8> {
    fn all(&mut self) -> &mut [u8] {
        self
    }
}

pub struct Buffer {
    pub bytes: Box<dyn Bytes>,
    pub len: usize,
    pub written: Written,
    pub kind: Kind,
    /// How far beyond either end an access is still taken to be meant for this buffer.
    pub margin: u64,
    /// A module variable's name, or else the name of the last parameter that it was passed as.
    pub label: Option<String>,
    /// Rises whenever the device writes to it.
    pub version: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Device,
    Variable,
    Constant,
    Pinned,
    #[cfg(feature = "driver")]
    Managed,
    Freed,
}

impl Buffer {
    pub fn data(&mut self) -> &mut [u8] {
        self.bytes.all()
    }
}

#[derive(Default)]
pub struct Memory {
    buffers: BTreeMap<u64, Buffer>,
    #[cfg(feature = "driver")]
    freed: for_driver::Freed,
    next_slot: u64,
    used: usize,
}

impl Memory {
    pub fn has_room(&self, len: usize) -> bool {
        len <= card::MEMORY - self.used && (self.buffers.len() as u64) < address::DEVICE_SLOTS
    }

    /// A buffer whose bytes are zero and count as unwritten.
    pub fn allocate(&mut self, len: usize, kind: Kind) -> Result<(u64, &mut Buffer), Error> {
        if !self.has_room(len) {
            return Err(Error::OutOfMemory { bytes: len });
        }
        let base = loop {
            self.next_slot = (self.next_slot + 1) % address::DEVICE_SLOTS;
            let base = address::of_device_slot(self.next_slot);
            if !self.buffers.contains_key(&base) {
                break base;
            }
        };
        let (bytes, written) = (Box::new(vec![0; len]), Written::none(len));
        let margin = address::REACH - len as u64;
        Ok((
            base,
            self.insert(
                base,
                Buffer { bytes, len, written, kind, margin, label: None, version: 0 },
            ),
        ))
    }

    pub fn insert(&mut self, base: u64, buffer: Buffer) -> &mut Buffer {
        self.used += if buffer.kind == Kind::Pinned { 0 } else { buffer.len };
        self.buffers.entry(base).insert_entry(buffer).into_mut()
    }

    pub fn get(&self, base: u64) -> Option<&Buffer> {
        self.buffers.get(&base)
    }

    pub fn get_mut(&mut self, base: u64) -> Option<&mut Buffer> {
        self.buffers.get_mut(&base)
    }

    /// The base of the buffer that `address` is in or was meant for.
    pub fn nearest(&self, address: u64) -> Option<u64> {
        self.nearest_buffer(address).map(|(base, _)| base)
    }

    pub fn nearest_buffer(&self, address: u64) -> Option<(u64, &Buffer)> {
        let below = self.buffers.range(..=address).next_back();
        let below =
            below.filter(|(base, buffer)| address - **base < buffer.len as u64 + buffer.margin);
        let above = || {
            self.buffers
                .range(address..)
                .next()
                .filter(|(base, buffer)| **base - address <= buffer.margin)
        };
        below.or_else(above).map(|(&base, buffer)| (base, buffer))
    }
}

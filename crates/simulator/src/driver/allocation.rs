//! Allocating and freeing device, pinned and managed memory.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use super::code::explain;
use super::pointers::Out;
use super::work::Work;
use super::{Code, Device, Status, refuse};
use crate::memory::{Buffer, Kind, Written};
use crate::{Error, card};

/// Room on each side of host memory, so that an overrun is blamed on the right buffer.
const MARGIN: usize = 1 << 16;
/// As floats, these bytes are NaN. CUDA promises nothing about fresh memory.
const POISON: u8 = 0xFF;

/// Memory that the program reaches directly, by its real address.
struct HostBytes {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its allocation, like a `Box<[u8]>`.
unsafe impl Send for HostBytes {}

impl HostBytes {
    fn new(len: usize) -> Option<Self> {
        let layout = Layout::from_size_align(len.checked_add(2 * MARGIN)?, 4096).ok()?;
        // SAFETY: the size is not zero, and the bytes written lie within it.
        unsafe {
            let start = NonNull::new(alloc::alloc(layout))?;
            start.add(MARGIN).write_bytes(POISON, len);
            Some(Self { start, layout })
        }
    }
}

impl AsMut<[u8]> for HostBytes {
    fn as_mut(&mut self) -> &mut [u8] {
        // SAFETY: these bytes are allocated and initialised. Keeping off them while queued work
        // uses them is the program's duty, as on a GPU.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.start.as_ptr().add(MARGIN),
                self.layout.size() - 2 * MARGIN,
            )
        }
    }
}

impl Drop for HostBytes {
    fn drop(&mut self) {
        // SAFETY: `new` allocated this with the same layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
    }
}

impl Device {
    pub fn memory_info(&mut self, free: Out<usize>, total: Out<usize>) -> Status {
        let _ = (free.set(card::MEMORY - self.memory.used()), total.set(card::MEMORY));
        Ok(())
    }

    pub fn allocate(&mut self, address: Out<u64>, len: usize) -> Status {
        if len == 0 {
            return Err(Code::INVALID_VALUE);
        }
        self.make_room(len)?;
        address.set(self.memory.allocate(len, Kind::Device).map_err(explain)?.0)
    }

    pub fn allocate_async(&mut self, address: Out<u64>, len: usize, stream: usize) -> Status {
        self.streams.find(stream)?;
        if len == 0 { address.set(0) } else { self.allocate(address, len) }
    }

    pub fn allocate_managed(&mut self, address: Out<u64>, len: usize, _flags: u32) -> Status {
        if len == 0 {
            return Err(Code::INVALID_VALUE);
        }
        self.make_room(len)?;
        address.set(self.allocate_on_host(len, Kind::Managed)?)
    }

    pub fn allocate_pinned(&mut self, address: Out<usize>, len: usize, flags: u32) -> Status {
        match len {
            _ if flags > 7 => Err(Code::INVALID_VALUE),
            0 => address.set(0),
            1..=card::MEMORY => address.set(self.allocate_on_host(len, Kind::Pinned)? as usize),
            _ => Err(explain(Error::OutOfMemory { bytes: len })),
        }
    }

    pub fn map_pinned(&mut self, address: Out<u64>, host: usize, flags: u32) -> Status {
        match self.kind_at(host as u64) {
            Some(Kind::Pinned) if flags == 0 => address.set(host as u64),
            _ => Err(Code::INVALID_VALUE),
        }
    }

    pub fn attach_managed(
        &mut self,
        stream: usize,
        address: u64,
        _len: usize,
        _flags: u32,
    ) -> Status {
        self.streams.find(stream)?;
        (self.kind_at(address) == Some(Kind::Managed)).then_some(()).ok_or(Code::INVALID_VALUE)
    }

    pub fn prefetch(
        &mut self,
        address: u64,
        len: usize,
        _location: u64,
        flags: u32,
        stream: usize,
    ) -> Status {
        self.attach_managed(stream, address, len, flags)
    }

    pub fn free(&mut self, address: u64) -> Status {
        self.free_now(address, &[Kind::Device, Kind::Managed])
    }

    pub fn free_pinned(&mut self, address: usize) -> Status {
        self.free_now(address as u64, &[Kind::Pinned])
    }

    pub fn free_async(&mut self, address: u64, stream: usize) -> Status {
        if address == 0 {
            return Ok(());
        }
        self.check_freeable(address, &[Kind::Device])?;
        self.dying.insert(address);
        self.enqueue(stream, Work::Free(address).into())
    }

    pub(super) fn kind_at(&mut self, address: u64) -> Option<Kind> {
        self.memory.span(address, 1).map(|(buffer, _)| buffer.kind)
    }

    /// Like the real calls, this waits for the whole device first.
    fn free_now(&mut self, address: u64, kinds: &[Kind]) -> Status {
        if address != 0 {
            self.check_freeable(address, kinds)?;
            self.finish_all()?;
            self.memory.free(address);
        }
        Ok(())
    }

    fn check_freeable(&self, address: u64, kinds: &[Kind]) -> Status {
        match self.memory.get(address) {
            Some(buffer) if kinds.contains(&buffer.kind) && !self.dying.contains(&address) => {
                Ok(())
            }
            _ => Err(refuse(
                Code::INVALID_VALUE,
                "this memory is already freed, or was not allocated by the matching call",
            )),
        }
    }

    /// Queued frees may be all that stands in the way.
    fn make_room(&mut self, len: usize) -> Status {
        if !self.memory.has_room(len) && !self.dying.is_empty() {
            self.run_all()?;
        }
        if self.memory.has_room(len) {
            Ok(())
        } else {
            Err(explain(Error::OutOfMemory { bytes: len }))
        }
    }

    fn allocate_on_host(&mut self, len: usize, kind: Kind) -> Status<u64> {
        let bytes = HostBytes::new(len).ok_or(Code::OUT_OF_MEMORY)?;
        let base = bytes.start.as_ptr() as u64 + MARGIN as u64;
        // The program's own writes cannot be seen, so all of it counts as written.
        let buffer = Buffer {
            bytes: Box::new(bytes),
            len,
            written: Written::all(len),
            kind,
            margin: MARGIN as u64,
            label: None,
            version: 0,
        };
        self.memory.insert(base, buffer);
        Ok(base)
    }
}

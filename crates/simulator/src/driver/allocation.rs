//! Allocating and freeing device, pinned and managed memory.

use super::code::explain;
use super::mirror::{MARGIN, Mirror};
use super::pointers::Out;
use super::work::Work;
use super::{Code, Device, Status, refuse, runtime};
use crate::memory::{Buffer, Bytes, Kind, Written};
use crate::{Error, card};

/// As floats, these bytes are NaN. CUDA promises nothing about fresh memory.
const POISON: u8 = 0xFF;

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
        let base = self.memory.allocate(len, Kind::Device).map_err(explain)?.0;
        self.runtime.note_allocation(base);
        address.set(base)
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

    pub fn register(&mut self, address: u64, len: usize, _flags: u32) -> Status {
        if address == 0 || len == 0 {
            return Err(Code::INVALID_VALUE);
        }
        let overlaps = |(base, buffer): (u64, &mut Buffer)| {
            base < address.saturating_add(len as u64) && address < base + buffer.len as u64
        };
        if self.memory.on_host().any(overlaps) {
            return Err(Code::HOST_MEMORY_ALREADY_REGISTERED);
        }
        // SAFETY: the program keeps memory that it has registered.
        self.add_host_buffer(unsafe { Mirror::of(address, len) }, len, Kind::Pinned, 0);
        Ok(())
    }

    pub fn map_pinned(&mut self, address: Out<u64>, host: usize, flags: u32) -> Status {
        match self.kind_at(host as u64) {
            Some(Kind::Pinned | Kind::Managed) if flags == 0 => address.set(host as u64),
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

    pub fn prefetch_to_device(
        &mut self,
        address: u64,
        len: usize,
        _: i32,
        stream: usize,
    ) -> Status {
        self.attach_managed(stream, address, len, 0)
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
        self.runtime.note_free(address);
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
            self.runtime.note_free(address);
            self.memory.free(address);
        }
        Ok(())
    }

    fn check_freeable(&self, address: u64, kinds: &[Kind]) -> Status {
        match self.memory.get(address) {
            Some(buffer) if kinds.contains(&buffer.kind) && !self.dying.contains(&address) => {
                Ok(())
            }
            _ if runtime::is_on() => Err(self.refuse_free(address)),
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
        let mut bytes = Mirror::allocate(len).ok_or(Code::OUT_OF_MEMORY)?;
        // A GPU gives zeros in practice, and nothing would explain another result to a C++ program.
        if !runtime::is_on() {
            bytes.all().fill(POISON);
        }
        Ok(self.add_host_buffer(bytes, len, kind, MARGIN))
    }

    pub(super) fn add_host_buffer(
        &mut self,
        bytes: Mirror,
        len: usize,
        kind: Kind,
        margin: usize,
    ) -> u64 {
        let (base, bytes, margin) = (bytes.address(), Box::new(bytes), margin as u64);
        // The program's own writes cannot be seen, so all of it counts as written.
        let written = Written::all(len);
        self.memory
            .insert(base, Buffer { bytes, len, written, kind, margin, label: None, version: 0 });
        self.runtime.note_allocation(base);
        base
    }
}

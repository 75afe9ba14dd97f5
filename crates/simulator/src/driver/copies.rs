//! The driver's calls for copies and fills.

use super::journal::{self, Call};
use super::pointers::Host;
use super::streams::DEFAULT_STREAM;
use super::transfer::{Contents, From, To, Transfer};
use super::work::Work;
use super::{Code, Device, Status, refuse, term};
use crate::memory::Kind;

/// Past this, an upload waits for the queues to empty, as it does for a GPU's staging buffer.
const MOST_HELD_BYTES: usize = 64 << 20;

impl Device {
    pub fn upload(&mut self, to: u64, from: Host, len: usize) -> Status {
        self.upload_async(to, from, len, DEFAULT_STREAM)?;
        self.synchronize_stream(DEFAULT_STREAM)
    }

    pub fn upload_async(&mut self, to: u64, from: Host, len: usize, handle: usize) -> Status {
        let (id, stream) = self.streams.find(handle)?;
        let is_capturing = stream.capture.is_some();
        if !is_capturing
            && let Some(contents) = Contents::of_pinned(&mut self.memory, from.address(), len)
        {
            return self.write_async(From::Pinned(from.address(), contents), to, len, handle);
        }
        if len == 0 || self.kind_at(from.address()).is_some() {
            return self.copy_async(to, from.address(), len, handle);
        }
        check_not_null(from)?;
        self.check_span(to, len)?;
        if !is_capturing && self.held_for_uploads + len > MOST_HELD_BYTES {
            self.run_all()?;
        }
        // On an idle stream the copy can happen now, which saves holding the data twice.
        let is_idle = self.streams.behind(&self.streams.upcoming(id)).is_none()
            && self.kind_at(to) != Some(Kind::Managed);
        let from = if is_idle || is_capturing {
            From::Ordinary(from)
        } else {
            self.held_for_uploads += len;
            // SAFETY: `len` came with the pointer.
            From::Captured(unsafe { from.bytes(len) }.into())
        };
        self.enqueue(handle, Work::Transfer(Transfer { from, to: To::Known(to), len }).into())?;
        if is_idle && !is_capturing { self.run_stream(id) } else { Ok(()) }
    }

    pub fn download(&mut self, to: Host, from: u64, len: usize) -> Status {
        self.download_async(to, from, len, DEFAULT_STREAM)?;
        self.synchronize_stream(DEFAULT_STREAM)
    }

    /// A copy to ordinary memory has finished when it returns, whatever its name says.
    pub fn download_async(&mut self, to: Host, from: u64, len: usize, handle: usize) -> Status {
        if len == 0 || self.kind_at(to.address()).is_some() {
            journal::note(Call::PinnedDownload);
            return self.copy_async(to.address(), from, len, handle);
        }
        journal::note(Call::Download);
        check_not_null(to)?;
        self.check_span(from, len)?;
        self.enqueue(
            handle,
            Work::Transfer(Transfer { from: From::Known(from), to: To::Ordinary(to), len }).into(),
        )?;
        if self.streams.find(handle)?.1.capture.is_some() {
            Ok(())
        } else {
            self.synchronize_stream(handle)
        }
    }

    /// Not one of CUDA's calls: a download that is no mistake when nothing has been written yet.
    /// `flags` gets a 1 for each byte that has been written, and a 0 for the others.
    pub fn peek(&mut self, to: Host, from: u64, len: usize, flags: Host) -> Status {
        self.finish_all()?;
        let (buffer, offset) = self.memory.span(from, len).ok_or(Code::INVALID_VALUE)?;
        // SAFETY: `len` came with the pointer.
        unsafe { to.write(buffer.bytes.part(offset..offset + len)) };
        let mut is_written = vec![1; len];
        for gap in buffer.written.gaps(offset..offset + len) {
            is_written[gap.start - offset..gap.end - offset].fill(0);
        }
        // SAFETY: `flags` has room for `len` too.
        unsafe { flags.write(&is_written) };
        Ok(())
    }

    pub fn copy(&mut self, to: u64, from: u64, len: usize) -> Status {
        self.copy_async(to, from, len, DEFAULT_STREAM)
    }

    pub fn copy_async(&mut self, to: u64, from: u64, len: usize, stream: usize) -> Status {
        self.check_span(from, len)?;
        self.write_async(From::Known(from), to, len, stream)
    }

    pub fn copy_peer(
        &mut self,
        to: u64,
        _: usize,
        from: u64,
        _: usize,
        len: usize,
        stream: usize,
    ) -> Status {
        self.copy_async(to, from, len, stream)
    }

    pub fn fill(&mut self, to: u64, value: u8, len: usize) -> Status {
        self.fill_async(to, value, len, DEFAULT_STREAM)
    }

    pub fn fill_async(&mut self, to: u64, value: u8, len: usize, stream: usize) -> Status {
        self.write_async(From::Repeated(value), to, len, stream)
    }

    fn write_async(&mut self, from: From, to: u64, len: usize, stream: usize) -> Status {
        self.check_span(to, len)?;
        if len == 0 {
            Ok(())
        } else {
            self.enqueue(stream, Work::Transfer(Transfer { from, to: To::Known(to), len }).into())
        }
    }

    fn check_span(&mut self, address: u64, len: usize) -> Status {
        if len == 0 || self.memory.span(address, len).is_some() {
            return Ok(());
        }
        let reason = match self.memory.span(address, 0) {
            Some((buffer, offset)) => format!(
                "a copy of {len} bytes does not fit the {} bytes that its buffer has from there on\n\
                 help: {}",
                buffer.len - offset,
                term(
                    "`memcpy_dtoh` copies as many elements as the destination holds",
                    "check the size against that of the allocation"
                )
            ),
            None => "a copy was given an address that is in no live buffer".into(),
        };
        Err(refuse(Code::INVALID_VALUE, reason))
    }
}

fn check_not_null(host: Host) -> Status {
    if host.address() == 0 { Err(Code::INVALID_VALUE) } else { Ok(()) }
}

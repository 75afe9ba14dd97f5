//! A queued copy or fill, and what running it does.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use super::footprint::Footprint;
use super::pointers::Host;
use crate::memory::{Buffer, Kind, Memory};
use crate::{AccessKind, Finding, FindingKind};

pub struct Transfer {
    pub from: From,
    pub to: To,
    pub len: usize,
}

pub enum From {
    /// Any memory that the driver allocated, pinned memory included.
    Known(u64),
    /// Pinned memory, and what it held when the upload was queued.
    Pinned(u64, Contents),
    Ordinary(Host),
    /// Ordinary memory as it was at the call.
    Captured(Vec<u8>),
    Repeated(u8),
}

#[derive(Clone, Copy)]
pub enum To {
    Known(u64),
    Ordinary(Host),
}

#[derive(Clone, Copy)]
pub struct Contents {
    hash: u64,
    version: u64,
}

impl Contents {
    pub fn of_pinned(memory: &mut Memory, address: u64, len: usize) -> Option<Self> {
        let (buffer, offset) =
            memory.span(address, len).filter(|(buffer, _)| buffer.kind == Kind::Pinned)?;
        let mut hasher = DefaultHasher::new();
        hasher.write(buffer.bytes.part(offset..offset + len));
        Some(Self { hash: hasher.finish(), version: buffer.version })
    }

    /// An earlier download or kernel may change it. Only the host's own writes are out of turn.
    fn check(self, now: Option<Self>) -> Result<(), Box<Finding>> {
        if !now.is_some_and(|now| now.version == self.version && now.hash != self.hash) {
            return Ok(());
        }
        let title = "a pinned buffer was changed before its upload had run";
        let help = "wait for the stream, or for an event recorded after the upload, before you fill the buffer again";
        let mut finding = Finding::new(FindingKind::Race, title.into(), help);
        finding.notes.push(
            "an upload from pinned memory reads it when the stream gets there, not at the call"
                .into(),
        );
        Err(Box::new(finding))
    }
}

impl Transfer {
    pub fn run(&self, memory: &mut Memory, footprint: &mut Footprint) -> Result<(), Box<Finding>> {
        if let From::Pinned(address, contents) = self.from {
            contents.check(Contents::of_pinned(memory, address, self.len))?;
        }
        let mut gaps = Vec::new();
        let mut downloaded = Ok(());
        let bytes: Option<Cow<[u8]>> = match &self.from {
            From::Known(address) | From::Pinned(address, _) => {
                let (buffer, range) = self.touch(memory, *address, AccessKind::Read, footprint)?;
                if let To::Ordinary(host) = self.to {
                    // SAFETY: `len` came with the pointer.
                    unsafe { host.write(buffer.bytes.part(range.clone())) };
                    return check_downloaded(buffer, range);
                }
                gaps.extend(
                    buffer
                        .written
                        .missing(range.clone())
                        .map(|gap| gap.start - range.start..gap.end - range.start),
                );
                downloaded = check_downloaded(buffer, range.clone());
                Some(buffer.bytes.part(range).to_vec().into())
            }
            // SAFETY: `len` came with the pointer, which a graph's owner must keep valid.
            From::Ordinary(host) => Some(unsafe { host.bytes(self.len) }),
            From::Captured(bytes) => Some(bytes.into()),
            From::Repeated(_) => None,
        };
        let To::Known(address) = self.to else { return Ok(()) };
        let (buffer, range) = self.touch(memory, address, AccessKind::Write, footprint)?;
        match (bytes, &self.from) {
            (Some(bytes), _) => buffer.bytes.part(range.clone()).copy_from_slice(&bytes),
            (None, From::Repeated(value)) => buffer.bytes.part(range.clone()).fill(*value),
            _ => {}
        }
        if matches!(buffer.kind, Kind::Pinned | Kind::Managed) {
            return downloaded;
        }
        // Within the device, what was unwritten stays so in its copy.
        buffer.written.fill(range.clone(), true);
        gaps.into_iter().for_each(|gap| {
            buffer.written.fill(range.start + gap.start..range.start + gap.end, false)
        });
        Ok(())
    }

    fn touch<'m>(
        &self,
        memory: &'m mut Memory,
        address: u64,
        kind: AccessKind,
        footprint: &mut Footprint,
    ) -> Result<(&'m mut Buffer, Range<usize>), Box<Finding>> {
        let (buffer, offset) = memory.span(address, self.len).ok_or_else(|| {
            let help = "keep the buffer alive until the copy has been queued, and for as long as a graph uses it";
            Finding::new(FindingKind::UseAfterFree, "a copy uses a buffer that has been freed".into(), help)
        })?;
        buffer.version += u64::from(kind == AccessKind::Write);
        footprint.add(address - offset as u64, kind, offset..offset + self.len);
        Ok((buffer, offset..offset + self.len))
    }
}

fn check_downloaded(buffer: &Buffer, range: Range<usize>) -> Result<(), Box<Finding>> {
    const LISTED: usize = 4;
    let (unit, size) = buffer.written.element_bytes().map_or(("byte", 1), |size| ("element", size));
    let gaps = || {
        buffer.written.missing(range.clone()).map(|gap| gap.start / size..gap.end.div_ceil(size))
    };
    let count: usize = gaps().map(|gap| gap.len()).sum();
    if count == 0 {
        return Ok(());
    }
    let describe = |gap: Range<usize>| {
        if gap.len() == 1 {
            gap.start.to_string()
        } else {
            format!("{} to {}", gap.start, gap.end - 1)
        }
    };
    let list: Vec<String> = gaps()
        .take(LISTED)
        .map(describe)
        .chain(gaps().nth(LISTED).map(|_| "and more".into()))
        .collect();
    let name = buffer.label.as_deref().unwrap_or("a device buffer");
    let (plural, verb) = if count == 1 { ("", "was") } else { ("s", "were") };
    let title = format!("{unit}{plural} {} of {name} {verb} never written", list.join(", "));
    let help = if buffer.written.is_untouched() {
        "nothing has written any of the buffer. Check that the kernel was launched, with this \
         buffer as its output"
    } else if gaps().nth(1).is_none() && gaps().any(|gap| gap.end * size >= range.end) {
        &format!(
            "start a thread for every element by rounding the number of blocks up. If the gaps are \
             meant, use `{}`",
            super::term("alloc_zeros", "cudaMemset")
        )
    } else {
        "check the index and its guard: which thread should have written these? If none should, fill the buffer before the launch"
    };
    let mut finding = Finding::new(FindingKind::UnwrittenRead, title, help);
    finding.notes.push(format!(
        "the buffer was copied to the host with {count} of its {} {unit}s unwritten",
        buffer.len / size
    ));
    Err(Box::new(finding))
}

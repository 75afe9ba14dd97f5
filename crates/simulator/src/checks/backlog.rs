//! Accesses that cannot race with anything so far, kept a warp at a time.
//!
//! They reach the shadow, which is kept for each thread and so costs far more, only when an access
//! comes that could race with them. In most kernels none does.

use super::Access;
use super::ordering::Ordering;
use super::shadow::{READS, Record, Shadow, WRITE};
use super::visit::Visit;
use crate::lanes;
use crate::memory::Written;

const MOST_READS: usize = 1 << 13;
/// A warp whose access falls into more pieces than this is cheaper in the shadow.
const MOST_RUNS_IN_A_WARP: usize = 4;
/// How far back a thread's earlier access to its own element is looked for.
const RECENT_RUNS: usize = 8;

/// Reads of a shared array that nothing has written since the last barrier.
#[derive(Default)]
pub struct QuietReads {
    reads: Vec<Read>,
    has_write: bool,
}

struct Read {
    /// That of lane 0.
    record: Record,
    lanes: u32,
    width: usize,
    offsets: [u32; 32],
}

impl QuietReads {
    /// At a barrier.
    pub fn clear(&mut self) {
        self.reads.clear();
        self.has_write = false;
    }

    /// Returns whether the access is taken. If not, the shadow is now up to date.
    #[inline]
    pub fn take(
        &mut self,
        access: &Access,
        record: Option<Record>,
        shadow: &mut Shadow,
        ordering: &Ordering,
    ) -> bool {
        self.has_write |= access.kind != super::AccessKind::Read;
        let is_quiet = !self.has_write;
        let Some(record) = record.filter(|_| is_quiet && self.reads.len() < MOST_READS) else {
            self.flush(shadow, ordering);
            return false;
        };
        let mut offsets = [0; 32];
        for (short, offset) in offsets.iter_mut().zip(access.offsets) {
            *short = *offset as u32;
        }
        self.reads.push(Read { record, lanes: access.valid, width: access.width, offsets });
        true
    }

    fn flush(&mut self, shadow: &mut Shadow, ordering: &Ordering) {
        for read in self.reads.drain(..) {
            for lane in lanes::each(read.lanes) {
                let record = read.record.plus(lane);
                let thread = record.thread().unwrap_or_default();
                let manner = record.manner();
                let visit = Visit {
                    record,
                    thread,
                    manner,
                    writes: false,
                    is_unchanged: false,
                    resets_a_counter: false,
                };
                let (page, cells) = shadow.cells(read.offsets[lane] as usize, read.width);
                for cell in cells {
                    visit.remember(page, cell, ordering);
                }
            }
        }
    }
}

/// Accesses to a buffer in which, so far, each element has belonged to one thread.
pub struct OwnElements {
    runs: Vec<Run>,
    touched: Written,
}

/// Neighbouring lanes at neighbouring elements.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    offset: usize,
    first_thread: u32,
    lanes: u8,
    width: u8,
}

struct Run {
    span: Span,
    /// The first lane's last read and last write.
    read: Record,
    write: Record,
}

impl OwnElements {
    pub fn new(len: usize) -> Self {
        Self { runs: Vec::new(), touched: Written::none(len) }
    }

    /// Returns whether the access is taken. If not, [`flush`](Self::flush) must follow.
    #[inline]
    pub fn take(&mut self, access: &Access, record: Record) -> bool {
        let writes = access.kind != super::AccessKind::Read;
        let mut remaining = access.valid;
        for _ in 0..MOST_RUNS_IN_A_WARP {
            if remaining == 0 {
                break;
            }
            let first = lanes::first(remaining);
            let count = lanes::run_length(access.offsets, remaining, access.width as u64);
            let span = Span {
                offset: access.offsets[first] as usize,
                first_thread: access.first_thread + first as u32,
                lanes: count as u8,
                width: access.width as u8,
            };
            let Some(run) = self.run_for(span) else { return false };
            if !writes {
                run.read = record.plus(first);
            } else if count > 1 || run.write.thread().is_none() {
                run.write = record.plus(first);
            } else {
                // It may be a flag, for which the shadow keeps both writes.
                return false;
            }
            remaining &= !(lanes::ALL >> (32 - count) << first);
        }
        remaining == 0
    }

    fn run_for(&mut self, span: Span) -> Option<&mut Run> {
        let bytes = span.offset..span.offset + usize::from(span.lanes) * usize::from(span.width);
        if self.touched.gaps(bytes.clone()).next() != Some(bytes.clone()) {
            return self.runs.iter_mut().rev().take(RECENT_RUNS).find(|run| run.span == span);
        }
        self.touched.fill(bytes, true);
        Some(self.runs.push_mut(Run { span, read: Record::default(), write: Record::default() }))
    }

    pub fn flush(self, shadow: &mut Shadow) {
        for Run { span, read, write } in self.runs {
            let width = usize::from(span.width);
            for (plane, record) in [(READS, read), (WRITE, write)] {
                if record.thread().is_none() {
                    continue;
                }
                for lane in 0..usize::from(span.lanes) {
                    let (page, cells) = shadow.cells(span.offset + lane * width, width);
                    page.plane(plane)[cells].fill(record.plus(lane));
                }
            }
        }
    }
}

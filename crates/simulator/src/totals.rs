//! What a whole launch did to each buffer, however little of its trace was kept.

use std::ops::Range;

use crate::checks::{Access, AccessKind};
use crate::lanes;
use crate::memory::Written;

/// Sums up every access to one buffer or shared array.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// Its size.
    pub bytes: usize,
    /// The size of an element, as its first access saw it.
    pub element_bytes: usize,
    /// The threads that touched it.
    pub threads: Threads,
    /// Those of them that went out of bounds, or made a misaligned access.
    pub strays: Threads,
    /// The runs of bytes that no thread wrote.
    pub not_written: Vec<Range<usize>>,
    /// How large it would have to be for no access to pass its end.
    pub bytes_needed: u64,
    /// Whether any thread loaded from it.
    pub is_read: bool,
    /// The first write or atomic that took place.
    pub first_write: Option<FirstWrite>,
}

/// Where a buffer was first written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FirstWrite {
    /// The thread's number.
    pub thread: u32,
    /// The line of the source, if the PTX has line information.
    pub line: Option<u32>,
    /// Its first byte, counted from the start of the buffer.
    pub offset: usize,
}

/// A set of threads, by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Threads(Vec<u64>);

impl Threads {
    /// Whether the thread is in the set.
    pub fn contains(&self, thread: u32) -> bool {
        self.0.get(thread as usize / 64).is_some_and(|word| word >> (thread % 64) & 1 != 0)
    }

    /// How many threads are in the set.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The lowest and the highest number in the set.
    pub fn ends(&self) -> Option<[u32; 2]> {
        let first = self.0.iter().position(|&word| word != 0)?;
        let last = self.0.iter().rposition(|&word| word != 0)?;
        Some([
            64 * first as u32 + self.0[first].trailing_zeros(),
            64 * last as u32 + self.0[last].ilog2(),
        ])
    }

    fn insert(&mut self, thread: u32) {
        let word = thread as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (thread % 64);
    }
}

/// [`Totals`] in the making.
pub(crate) struct Counter {
    totals: Totals,
    written: Written,
}

impl Counter {
    pub fn new(first: &Access) -> Self {
        let totals = Totals { bytes: first.len, element_bytes: first.element, ..Totals::default() };
        Self { totals, written: Written::none(first.len) }
    }

    pub fn add(&mut self, access: &Access, line: Option<u32>) {
        self.totals.is_read |= access.kind == AccessKind::Read;
        for lane in lanes::each(access.lanes) {
            let thread = access.first_thread + lane as u32;
            self.totals.threads.insert(thread);
            let end = (access.offsets[lane] as i64).saturating_add(access.width as i64);
            self.totals.bytes_needed = self.totals.bytes_needed.max(end.max(0) as u64);
            if access.valid >> lane & 1 == 0 {
                self.totals.strays.insert(thread);
            } else if access.kind != AccessKind::Read {
                let offset = access.offsets[lane] as usize;
                self.written.fill(offset..offset + access.width, true);
                self.totals.first_write.get_or_insert(FirstWrite { thread, line, offset });
            }
        }
    }

    pub fn finish(self) -> Totals {
        Totals { not_written: self.written.gaps(0..self.totals.bytes).collect(), ..self.totals }
    }
}

//! The race check's memory of who last touched each part of a region.
//!
//! It is allocated a page and a plane at a time, so a buffer that is only read, or only written,
//! costs three times its size and an untouched one costs next to nothing.

use std::ops::Range;

use crate::lanes;
use crate::program::Pc;

const PAGE_BYTES: usize = 1024;

#[derive(Clone, Copy, Default)]
pub struct Record {
    /// The thread's number plus one, so that zeroed memory is empty.
    thread: u32,
    pub time: u32,
    tag: u32,
}

/// How an access was made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// A store of a constant.
    Literal,
    /// Volatile, with no fence before it.
    Volatile,
    Atomic,
    CompareAndSwap,
    /// A load whose value is only compared.
    Test,
    /// A store, after such a test of the same place, of a value that every thread shares.
    Claim,
    TestedAtomic,
    /// A volatile or atomic store to a place that the thread has just read, with no lock held.
    VolatileUpdate,
    /// A volatile load of data, in a kernel that neither polls nor fences.
    VolatileData,
}

impl Record {
    #[inline]
    pub fn new(thread: u32, time: u32, site: Pc, manner: Manner) -> Self {
        Self { thread: thread + 1, time, tag: site << 5 | manner as u32 }
    }

    #[inline]
    pub fn thread(self) -> Option<u32> {
        self.thread.checked_sub(1)
    }

    pub fn site(self) -> Pc {
        self.tag >> 5
    }

    #[inline]
    pub fn manner(self) -> Manner {
        use Manner::*;
        [
            Plain,
            Literal,
            Volatile,
            Atomic,
            CompareAndSwap,
            Test,
            Claim,
            TestedAtomic,
            VolatileUpdate,
            VolatileData,
        ][self.tag as usize & 15]
    }

    /// Marks an access that is atomic only among the threads of its block.
    #[inline]
    pub fn within_block(self, is_block_scoped: bool) -> Self {
        Self { tag: self.tag | u32::from(is_block_scoped) << 4, ..self }
    }

    pub fn is_block_scoped(self) -> bool {
        self.tag & 1 << 4 != 0
    }

    /// The same access by a later lane of the warp.
    pub fn plus(self, lanes: usize) -> Self {
        Self { thread: self.thread + lanes as u32, ..self }
    }
}

/// The last ordinary write; then two atomic writes and two reads, which may be concurrent.
pub const WRITE: usize = 0;
pub const ATOMICS: usize = 1;
pub const READS: usize = 3;
/// A write that its own thread has since written over with another value.
pub const REPLACED: usize = 5;

pub struct Page {
    /// A cell covers `1 << shift` bytes: four, until something narrower is accessed.
    pub shift: u32,
    pub planes: [Vec<Record>; 6],
    /// A bit for each plane that may hold a record.
    in_use: u8,
}

impl Page {
    #[inline]
    pub fn plane(&mut self, plane: usize) -> &mut [Record] {
        if self.planes[plane].is_empty() {
            self.planes[plane] = vec![Record::default(); PAGE_BYTES >> self.shift];
        }
        self.in_use |= 1 << plane;
        &mut self.planes[plane]
    }

    /// The commonest case: the first access to a cell, on a page that is only read or only written.
    /// There is nothing to race with, so this keeps the record and says so.
    #[inline]
    pub fn claim(&mut self, plane: usize, cell: usize, record: Record) -> bool {
        let is_first = self.in_use == 1 << plane && self.planes[plane][cell].thread == 0;
        if is_first {
            self.planes[plane][cell] = record;
        }
        is_first
    }

    fn refine(&mut self, shift: u32) {
        let parts = 1 << (self.shift - shift);
        for plane in &mut self.planes {
            *plane = plane.iter().flat_map(|&record| std::iter::repeat_n(record, parts)).collect();
        }
        self.shift = shift;
    }
}

pub struct Shadow(Vec<Option<Box<Page>>>);

impl Shadow {
    pub fn new(len: usize) -> Self {
        Self(std::iter::repeat_with(|| None).take(len.div_ceil(PAGE_BYTES)).collect())
    }

    /// Drops every record, and keeps the room for more.
    pub fn clear(&mut self) {
        for page in self.0.iter_mut().flatten() {
            for plane in lanes::each(std::mem::take(&mut page.in_use).into()) {
                page.planes[plane].fill(Record::default());
            }
        }
    }

    /// The page that holds these bytes, and their cells in it.
    #[inline]
    pub fn cells(&mut self, offset: usize, width: usize) -> (&mut Page, Range<usize>) {
        let page = self.0[offset / PAGE_BYTES].get_or_insert_with(|| {
            Box::new(Page { shift: 2, planes: Default::default(), in_use: 0 })
        });
        if width < 1 << page.shift {
            page.refine(width.ilog2());
        }
        let first = (offset % PAGE_BYTES) >> page.shift;
        let cells = first..first + (width >> page.shift);
        (page, cells)
    }
}

//! Which lanes of each register hold a marked value, and what the mark is.

use crate::checks::Taint;
use crate::lanes;

#[derive(Default)]
pub struct Marks {
    rows: Vec<Lanes>,
    /// Allocated for a row when it first needs it. Most kernels never do.
    taints: Vec<Vec<Option<Taint>>>,
}

#[derive(Clone, Copy, Default)]
struct Lanes {
    marked: u32,
    /// Those of the marked lanes that nothing has written, and which so have no taint yet.
    unset: u32,
}

impl Marks {
    /// A new frame takes these rows.
    pub fn unset(&mut self, rows: std::ops::Range<usize>, lanes: u32) {
        self.rows.resize(self.rows.len().max(rows.end), Lanes::default());
        for row in &mut self.rows[rows] {
            row.marked |= lanes;
            row.unset |= lanes;
        }
    }

    #[inline]
    pub fn lanes(&self, row: usize) -> u32 {
        self.rows[row].marked
    }

    #[inline]
    pub fn clear(&mut self, row: usize, lanes: u32) {
        self.rows[row].marked &= !lanes;
    }

    /// The taint of a marked lane, or `None` if it is unset.
    pub fn taint(&self, row: usize, lane: usize) -> Option<Taint> {
        if self.rows[row].unset >> lane & 1 != 0 { None } else { self.taints[row][lane] }
    }

    pub fn set(&mut self, row: usize, lane: usize, taint: Taint) {
        self.rows[row].marked |= 1 << lane;
        self.rows[row].unset &= !(1 << lane);
        if self.taints.len() <= row {
            self.taints.resize_with(row + 1, Vec::new);
        }
        self.taints[row].resize(32, None);
        self.taints[row][lane] = Some(taint);
    }

    #[inline]
    pub fn copy(&mut self, from: usize, to: usize, lanes: u32) {
        let Lanes { marked, unset } = self.rows[from];
        self.clear(to, lanes);
        if marked & lanes != 0 {
            self.copy_marked(from, to, marked & lanes, unset);
        }
    }

    #[cold]
    fn copy_marked(&mut self, from: usize, to: usize, marked: u32, unset: u32) {
        self.unset(to..to + 1, marked & unset);
        for lane in lanes::each(marked & !unset) {
            if let Some(taint) = self.taints[from][lane] {
                self.set(to, lane, taint);
            }
        }
    }
}

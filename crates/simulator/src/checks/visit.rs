//! One thread's access to one cell: what it clashes with, and what is remembered of it.

use super::ordering::Ordering;
use super::shadow::{ATOMICS, Manner, Page, READS, REPLACED, Record, WRITE};
use super::{AccessKind, Problem};

#[derive(Clone, Copy)]
pub struct Visit {
    pub record: Record,
    pub thread: u32,
    pub manner: Manner,
    pub writes: bool,
    /// It stored the value that was there.
    pub is_unchanged: bool,
    /// It stores a constant where its own atomic has just seen the others' updates.
    pub resets_a_counter: bool,
}

pub struct Clash {
    pub problem: Problem,
    pub earlier: Record,
    pub kind: AccessKind,
}

impl Visit {
    #[inline]
    pub fn plane(&self) -> usize {
        match self.manner {
            _ if !self.writes => READS,
            Manner::Plain | Manner::Literal | Manner::Claim => WRITE,
            _ => ATOMICS,
        }
    }

    /// Tells `found` of the earlier accesses that nothing orders before this one, up to the first
    /// that makes a race.
    #[inline]
    pub fn find_clashes(
        &self,
        page: &Page,
        cell: usize,
        ordering: &Ordering,
        mut found: impl FnMut(Clash),
    ) {
        let planes = match (self.writes, self.is_unchanged) {
            (false, _) => READS,
            (true, false) => REPLACED,
            (true, true) => REPLACED + 1,
        };
        for (plane, records) in page.planes[..planes].iter().enumerate() {
            let Some(&earlier) = records.get(cell) else { continue };
            let Some(thread) = earlier.thread() else { continue };
            if ordering.is_before(thread, earlier.time, self.thread) {
                continue;
            }
            let distance = ordering.distance(thread, self.thread);
            let Some(problem) = self.judge(earlier, plane, distance) else { continue };
            let kind = match earlier.manner() {
                _ if (READS..REPLACED).contains(&plane) => AccessKind::Read,
                Manner::Atomic | Manner::CompareAndSwap | Manner::TestedAtomic => {
                    AccessKind::Atomic
                }
                _ => AccessKind::Write,
            };
            found(Clash { problem, earlier, kind });
            if problem == Problem::Race {
                return;
            }
        }
    }

    /// `None` for the pairs that need no order.
    fn judge(&self, earlier: Record, plane: usize, distance: u8) -> Option<Problem> {
        use Manner::*;
        let (is_same_warp, is_same_block) = (distance == 0, distance < 2);
        let has_read = (READS..REPLACED).contains(&plane);
        let is_repeat = self.is_unchanged && plane < READS;
        let is_strong = |manner| !matches!(manner, Plain | Literal | Test | Claim);
        match (earlier.manner(), self.manner) {
            (VolatileUpdate, VolatileUpdate) => Some(Problem::Race),
            (Volatile, Volatile) if is_same_warp && is_repeat => Some(Problem::SameValue),
            // Within a warp, `volatile` is the old trick of trusting the lanes to run in lockstep.
            (Volatile | VolatileUpdate, Volatile | VolatileUpdate) if is_same_warp => {
                Some(Problem::Race)
            }
            (Volatile | VolatileUpdate, VolatileData)
            | (VolatileData, Volatile | VolatileUpdate) => Some(Problem::Race),
            _ if !is_same_block && (earlier.is_block_scoped() || self.record.is_block_scoped()) => {
                Some(Problem::Race)
            }
            (first, second) if is_strong(first) && is_strong(second) => None,
            (Atomic, _) if self.resets_a_counter => None,
            // Many threads raise one flag: whichever wins, the value is the same.
            (Literal, Literal) if is_repeat && !is_same_block => Some(Problem::SameConstant),
            (Literal | Claim, Literal | Claim) if is_repeat => None,
            (Plain | Literal | Claim, Plain | Literal | Claim) if is_repeat => {
                Some(Problem::SameValue)
            }
            // The read is only a guess, and the atomic checks it again.
            (Test, TestedAtomic | CompareAndSwap) | (TestedAtomic | CompareAndSwap, Test) => None,
            (Plain, CompareAndSwap) if has_read => None,
            (CompareAndSwap, Plain) if !self.writes => None,
            (Plain, TestedAtomic) if has_read => Some(Problem::TestedValue),
            (TestedAtomic, Plain) if !self.writes => Some(Problem::TestedValue),
            (Test, Claim) | (Claim, Test) => Some(Problem::TestedValue),
            _ => Some(Problem::Race),
        }
    }

    #[inline]
    pub fn remember(&self, page: &mut Page, cell: usize, ordering: &Ordering) {
        let first = self.plane();
        if first == WRITE {
            let earlier = std::mem::replace(&mut page.plane(WRITE)[cell], self.record);
            // A thread clears a flag and raises it. The others that raise it race with the clearing.
            let was_cleared =
                earlier.manner() == Manner::Literal && earlier.thread() == Some(self.thread);
            if was_cleared && !self.is_unchanged && earlier.site() != self.record.site() {
                page.plane(REPLACED)[cell] = earlier;
            }
            return;
        }
        // An access that is ordered before this one can go: whatever races with it races with this.
        let concurrent = |record: Record| {
            record.thread().filter(|&thread| !ordering.is_before(thread, record.time, self.thread))
        };
        let slot = &mut page.plane(first)[cell];
        if concurrent(*slot).is_none() {
            *slot = self.record;
            return;
        }
        let kept = slot.thread().unwrap_or_default();
        // Of three concurrent accesses, keep two from different warps if there are such: it takes
        // more than a `__syncwarp` to order both. One from an earlier block does as well.
        let slot = &mut page.plane(first + 1)[cell];
        let is_further = |second| {
            ordering.distance(kept, self.thread) > 0 && ordering.distance(second, self.thread) == 1
        };
        if concurrent(*slot).is_none_or(is_further) {
            *slot = self.record;
        }
    }
}

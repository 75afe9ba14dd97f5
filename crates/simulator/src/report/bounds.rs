//! The words for an access outside its buffer, and the help that fits its cause.

use super::access::noun;
use super::{Finding, FindingKind, Reporter, counted};
use crate::checks::{AccessKind, Region, Touch};
use crate::flow;
use crate::help::Help;
use crate::lineage::Lineage;
use crate::program::{Op, Pc};

/// An index this far below zero is no neighbour's, whatever the buffer.
const FAR_BELOW: i64 = -(1 << 24);

/// How an access's address is worked out, and what keeps threads from it.
pub(super) struct Addressing {
    /// The launch's axes that the address follows, a bit for each.
    axes: u64,
    guarded_axes: u64,
    /// The nearest branch on a thread's index that can keep it from the access.
    guard: Option<Pc>,
    pub is_loaded: bool,
    /// It comes from a variable that is set more than once, as a loop's is.
    pub may_step: bool,
}

impl Addressing {
    pub fn follows_the_thread(&self) -> bool {
        self.axes != 0
    }

    pub fn has_several_axes(&self) -> bool {
        self.axes.count_ones() > 1
    }

    pub fn lacks_a_guard(&self) -> bool {
        self.axes & !self.guarded_axes != 0
    }
}

impl Reporter<'_> {
    pub(super) fn out_of_bounds(&self, touch: &Touch) -> Finding {
        let size = counted((touch.len / touch.element) as u64, "element");
        let site = self.access_site(touch, &format!("{}, which has {size}", self.action(touch)));
        let what = format!("out-of-bounds {}", noun(touch.kind));
        let mut finding =
            self.finding(FindingKind::OutOfBounds, &what, vec![site], self.bounds_help(touch));
        if let Region::View(_) = touch.region {
            let note = match touch.kind {
                AccessKind::Read => {
                    "the address is still inside the view's buffer, so a GPU reads the value there"
                }
                _ => {
                    "the address is still inside the view's buffer, so a GPU overwrites the \
                     value there"
                }
            };
            finding.notes.push(note.into());
        }
        finding
    }

    pub(super) fn address_lineage(&self, site: Pc) -> Lineage {
        match &self.program.code[site as usize].op {
            Op::Memory(memory) => self.program.function_at(site).lineage_of(memory.base),
            _ => Lineage::default(),
        }
    }

    pub(super) fn addressing(&self, site: Pc) -> Addressing {
        let lineage = self.address_lineage(site);
        let launch = &self.job.launch;
        let is_used = |axis: &usize| launch.grid[*axis] > 1 || launch.block[*axis] > 1;
        let used_axes: u64 = (0..3).filter(is_used).map(|axis| 1 << axis).sum();
        let guards = flow::guards(self.program, site);
        Addressing {
            axes: lineage.axes() & used_axes,
            guarded_axes: guards.iter().fold(0, |all, (_, axes)| all | axes),
            guard: guards.first().map(|&(branch, _)| branch),
            is_loaded: lineage.has(Lineage::LOADED),
            may_step: lineage.has(Lineage::MERGED),
        }
    }

    fn bounds_help(&self, touch: &Touch) -> Help {
        let (index, len) =
            (touch.offset.div_euclid(touch.element as i64), (touch.len / touch.element) as i64);
        // An `unsigned` that goes below zero comes round to four billion.
        let index =
            if (0..-FAR_BELOW).contains(&((1 << 32) - index)) { index - (1 << 32) } else { index };
        let addressing = self.addressing(touch.site);
        let block_threads = self.job.launch.block_threads();
        // A remainder equals the thread's number too, until it first comes round.
        let is_own_number =
            index == i64::from(touch.thread) && !self.program.line_at(touch.site).contains('%');
        let is_variable = matches!(touch.region, Region::Global(base) if self.job.instance.variables.contains(&base));
        match touch.region {
            _ if addressing.is_loaded && !is_own_number => Help::LoadedIndex,
            _ if index < FAR_BELOW => Help::IndexOverflow,
            // The index counts down, as in a reversal, and so the spare threads fall below zero.
            Region::Global(_)
                if index == len - 1 - i64::from(touch.thread)
                    && index < 0
                    && addressing.lacks_a_guard() =>
            {
                Help::GuardSpareThreads
            }
            _ if index < -len.max(1) => Help::IndexFarBelowZero,
            _ if index < 0 => Help::IndexBelowZero,
            Region::Shared(0)
                if self.job.launch.shared_bytes < block_threads * touch.element as u32 =>
            {
                Help::SizeDynamicShared
            }
            Region::Shared(0) => Help::IndexPastDynamicShared,
            Region::Shared(_)
                if is_own_number || len < block_threads.into() && addressing.guard.is_none() =>
            {
                Help::SizeSharedForBlock
            }
            Region::Shared(_) | Region::Local(_) | Region::Argument(_) => Help::IndexPastArray,
            _ if is_variable && !is_own_number => Help::IndexPastArray,
            // Rust checks every other index, so no guard is to blame.
            _ if self.job.kernel.is_rust => Help::UncheckedIndex,
            _ => self.past_a_buffer(touch, &addressing, is_own_number),
        }
    }

    fn past_a_buffer(&self, touch: &Touch, addressing: &Addressing, is_own_number: bool) -> Help {
        let Some(guard) = addressing.guard.filter(|_| !addressing.lacks_a_guard()) else {
            return unguarded(touch, addressing);
        };
        let line = self.place(guard).line;
        if addressing.has_several_axes() {
            Help::RowIndexPastGuard(line)
        } else if is_own_number {
            Help::LooseGuard(line)
        } else {
            Help::DerivedIndexPastGuard(line)
        }
    }
}

fn unguarded(touch: &Touch, addressing: &Addressing) -> Help {
    let is_spare = touch.thread as usize >= touch.len / touch.width;
    if addressing.has_several_axes() {
        Help::GuardEveryAxis
    } else if addressing.axes == 0 {
        Help::CheckIndexAndLength
    } else if is_spare {
        Help::GuardSpareThreads
    } else {
        Help::GuardDerivedIndex
    }
}

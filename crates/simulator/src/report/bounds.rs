//! The words for an access outside its buffer, and the help that fits its cause.

use super::access::noun;
use super::{Finding, FindingKind, Reporter, counted, rust};
use crate::checks::{AccessKind, Region, Touch};
use crate::flow;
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
            self.finding(FindingKind::OutOfBounds, &what, vec![site], &self.bounds_help(touch));
        if let Region::View(_) = touch.region {
            let note = match touch.kind {
                AccessKind::Read => {
                    "that is still inside the buffer behind the view, so a GPU reads what lies there"
                }
                _ => {
                    "that is still inside the buffer behind the view, so a GPU overwrites what lies there"
                }
            };
            finding.notes.push(note.into());
        }
        finding
    }

    pub(super) fn addressing(&self, site: Pc) -> Addressing {
        let lineage = match &self.program.code[site as usize].op {
            Op::Memory(memory) => self.program.function_at(site).lineage_of(memory.base),
            _ => Lineage::default(),
        };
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

    fn bounds_help(&self, touch: &Touch) -> String {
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
        let help = match touch.region {
            _ if addressing.is_loaded && !is_own_number => {
                "the address depends on a value that was read from memory: check that value, and how the index is made from it"
            }
            _ if index < FAR_BELOW => {
                "an `int` that overflows 2,147,483,647 comes round to below zero, like this index: work it out in `size_t` or `long long`"
            }
            _ if index < -len.max(1) => "the index went far below zero: check how it is worked out",
            _ if index < 0 => {
                "the index went below zero: the first element has no neighbour before it"
            }
            Region::Shared(0)
                if self.job.launch.shared_bytes < block_threads * touch.element as u32 =>
            {
                "an `extern __shared__` array gets its size, in bytes, from the launch: `shared_mem_bytes`, or the third number in `<<< >>>`"
            }
            Region::Shared(0) => {
                "check the index against the array's size, which is the launch's `shared_mem_bytes`, in bytes"
            }
            Region::Shared(_)
                if is_own_number || len < block_threads.into() && addressing.guard.is_none() =>
            {
                "size the array for the largest block, and index it with `threadIdx`, not the global index"
            }
            Region::Shared(_) | Region::Local(_) | Region::Argument(_) => {
                "check the index against the array's declared length"
            }
            _ if is_variable && !is_own_number => {
                "check the index against the array's declared length"
            }
            _ if self.job.kernel.is_rust => rust::UNCHECKED_ACCESS,
            _ => return self.past_a_buffer(touch, &addressing, is_own_number),
        };
        help.into()
    }

    fn past_a_buffer(&self, touch: &Touch, addressing: &Addressing, is_own_number: bool) -> String {
        let Some(guard) = addressing.guard.filter(|_| !addressing.lacks_a_guard()) else {
            return unguarded(touch, addressing).into();
        };
        let passes = match self.place(guard).line {
            0 => "this thread passes the guard".into(),
            line => format!("this thread passes the guard at line {line}"),
        };
        if addressing.has_several_axes() {
            return format!(
                "{passes}, so check the index, which for a row and a column is `y * width + x`, and that the sizes are the buffer's"
            );
        }
        if is_own_number {
            return format!(
                "{passes}: it must let through only `i < n`, not `i <= n`, and `n` must be no more than the buffer's length"
            );
        }
        format!(
            "{passes}, so check that the guard covers the whole index: `i + 1` or `2 * i` can pass the end before `i` does"
        )
    }
}

fn unguarded(touch: &Touch, addressing: &Addressing) -> &'static str {
    let is_spare = touch.thread as usize >= touch.len / touch.width;
    if addressing.has_several_axes() {
        "guard every axis: `if (x < width && y < height)`"
    } else if addressing.axes == 0 {
        "check how the index is worked out, and that the buffer has the length that the kernel expects"
    } else if is_spare {
        "a launch has spare threads, so guard the access: `if (i < n)`, with `<` and not `<=`"
    } else {
        "this is no spare thread, so check how the index is worked out. If it is meant, guard it too: `i + 1` or `2 * i` can pass the end before `i` does"
    }
}

//! The words for two accesses that nothing orders.

use super::access::verb;
use super::bounds::Addressing;
use super::{Finding, FindingKind, Reporter};
use crate::alu::Update;
use crate::checks::{AccessKind, Entry, Problem, Region, Touch};
use crate::program::{Action, MemoryOp, Op, Stored, Strength};

const OWN_ELEMENT: &str =
    "give each thread an element of its own: `blockIdx.x * blockDim.x + threadIdx.x`";
const OWN_ELEMENTS: &str = "give each thread elements of its own: start at the thread's global index, and in a loop step by `gridDim.x * blockDim.x`";
const GUARD_EVERY_AXIS: &str = "give each thread an element of its own, and guard every axis: a thread past the end of a row lands in the next";

/// A race's first two accesses.
#[derive(Clone, Copy)]
struct Pair {
    later: Touch,
    earlier: Touch,
    is_same_block: bool,
    is_same_warp: bool,
    /// The two threads have the same place in different blocks.
    is_twin: bool,
}

impl Reporter<'_> {
    pub(super) fn race(&self, cause: &[&Entry]) -> Finding {
        let (later, earlier) = (cause[0].touch, cause[0].earlier.unwrap_or(cause[0].touch));
        let threads = self.job.launch.block_threads();
        let is_same_block = later.thread / threads == earlier.thread / threads;
        let is_same_warp =
            is_same_block && later.thread % threads / 32 == earlier.thread % threads / 32;
        let is_twin = !is_same_block && later.thread % threads == earlier.thread % threads;
        let pair = Pair { later, earlier, is_same_block, is_same_warp, is_twin };
        let mut second = format!("{} it too", verb(earlier.kind));
        let (kind, what, help) = match cause[0].problem {
            Problem::SameValue => {
                second = "writes the same value there".into();
                (FindingKind::BenignRace, "two threads store one value", self.same_value_help(pair))
            }
            Problem::TestedValue => (
                FindingKind::BenignRace,
                "a value is tested while other threads change it",
                "this works if a stale value only makes a thread repeat another's work. If only one thread may \
                 act, test and change in one step with `atomicCAS`",
            ),
            _ => (FindingKind::Race, "data race", self.race_help(cause, pair)),
        };
        let sites = vec![
            self.access_site(&later, &self.action(&later)),
            self.access_site(&earlier, &second),
        ];
        let mut finding = self.finding(kind, what, sites, help);
        if cause[0].problem == Problem::SameValue {
            finding
                .notes
                .push("this is a data race, but with equal values the order cannot matter".into());
        }
        finding
    }

    fn same_value_help(&self, Pair { later, is_twin, .. }: Pair) -> &'static str {
        let addressing = self.addressing(later.site);
        if addressing.is_loaded {
            "the index comes from memory: if several threads are meant to reach one element, nothing has to change"
        } else if addressing.has_several_axes() && addressing.lacks_a_guard() {
            GUARD_EVERY_AXIS
        } else if is_twin && addressing.follows_the_thread() {
            own_element_help(&addressing)
        } else if addressing.follows_the_thread() {
            "if each thread is meant to have an element of its own, check how the index is worked out"
        } else {
            "one thread could do the storing, as in `if (threadIdx.x == 0)`"
        }
    }

    fn race_help(&self, cause: &[&Entry], pair: Pair) -> &'static str {
        let Pair { later, earlier, .. } = pair;
        let kinds =
            || cause.iter().filter_map(|entry| Some([entry.touch.kind, entry.earlier?.kind]));
        let writes_twice = kinds().any(|kinds| kinds == [AccessKind::Write; 2]);
        let is_literal =
            |op: &MemoryOp| matches!(op.action, Action::Store { value: Stored::Literal, .. });
        let is_flag = later.site != earlier.site
            && self.is_op(later, is_literal)
            && self.is_op(earlier, is_literal);
        if self.place(later.site).is_library {
            "put `__syncthreads()` before the library's shared storage is used again"
        } else if self.locks_without_a_fence(later) {
            "a lock orders ordinary accesses only with `__threadfence()`: call it after taking the lock, and before releasing it"
        } else if writes_twice && !is_flag && self.are_on_one_line(later.site, earlier.site) {
            self.help_for_one_target(cause, pair)
        } else {
            self.help_to_order(pair)
        }
    }

    /// Several threads write to one element, from one line.
    fn help_for_one_target(&self, cause: &[&Entry], pair: Pair) -> &'static str {
        let addressing = self.addressing(pair.later.site);
        let touches = cause.iter().flat_map(|entry| [Some(entry.touch), entry.earlier]).flatten();
        let reads = Vec::from_iter(touches.filter(|touch| touch.kind == AccessKind::Read));
        let is_volatile = |touch| self.is_op(touch, |op| op.strength == Strength::Volatile);
        if !pair.is_same_warp && is_volatile(pair.later) && is_volatile(pair.earlier) {
            "`volatile` does not make an update one step: use an atomic, such as `atomicAdd(&total[0], x)`"
        } else if addressing.has_several_axes() && addressing.lacks_a_guard() {
            GUARD_EVERY_AXIS
        } else if addressing.has_several_axes() {
            "give each thread an element of its own, as `y * width + x` does; threads that are meant to update one value need an atomic"
        } else if reads.iter().any(|&read| self.is_op(read, |op| op.is_test)) {
            "another thread can come between the test and the store: make them one step, with `atomicMax`, `atomicMin` or `atomicCAS`"
        } else if !reads.is_empty() {
            update_help(&addressing, pair)
        } else if addressing.is_loaded {
            "the index comes from memory, and two threads have read the same one: if that is meant, combine their values with an atomic"
        } else {
            own_element_help(&addressing)
        }
    }

    fn help_to_order(
        &self,
        Pair { later, earlier, is_same_block, is_same_warp, .. }: Pair,
    ) -> &'static str {
        let may_span_blocks =
            matches!(later.region, Region::Global(_)) && self.job.launch.blocks() > 1;
        let has_atomic = [later.kind, earlier.kind].contains(&AccessKind::Atomic);
        if !is_same_block {
            "no barrier spans two blocks: write to a second buffer, use atomics, or split the work into two launches"
        } else if may_span_blocks && has_atomic {
            "do the ordinary access in a launch of its own, or from the host: `__syncthreads()` orders only the threads of one block"
        } else if may_span_blocks {
            "write to a second buffer; `__syncthreads()` between the two is enough only if no other block uses these elements"
        } else if self.are_on_one_line(later.site, earlier.site) {
            "put `__syncthreads()` after each pass over this line (in one warp, `__syncwarp()`); if the race is within one pass, read into a variable, wait, and then write"
        } else if is_same_warp {
            "put `__syncthreads()` between the two; even within a warp, threads need `__syncwarp()` to keep in step"
        } else {
            "put `__syncthreads()` between the two accesses"
        }
    }

    /// Whether an access lies between a compare-and-swap and an exchange, in code with no fence.
    fn locks_without_a_fence(&self, touch: Touch) -> bool {
        let function = self.program.function_at(touch.site);
        let code =
            &self.program.code[function.entry.unwrap_or_default() as usize..function.end as usize];
        let has = |wanted: Update| {
            code.iter().any(|instruction| match &instruction.op {
                Op::Memory(op) => {
                    matches!(op.action, Action::Atomic { kind, .. } if kind == wanted)
                }
                _ => false,
            })
        };
        let has_fence = code.iter().any(|instruction| matches!(instruction.op, Op::Fence { .. }));
        !has_fence && has(Update::CompareAndSwap) && has(Update::Exchange)
    }

    fn is_op(&self, touch: Touch, test: impl Fn(&MemoryOp) -> bool) -> bool {
        matches!(&self.program.code[touch.site as usize].op, Op::Memory(op) if test(op))
    }
}

/// An update in place, as in `y[i] += x[i]`, may be meant for one thread and reached by a wrong index.
fn update_help(addressing: &Addressing, pair: Pair) -> &'static str {
    let is_by_thread = addressing.follows_the_thread() && !addressing.is_loaded;
    if is_by_thread && addressing.may_step {
        "if each element is meant for one thread, start at the thread's global index, and in a loop step by `gridDim.x * blockDim.x`; threads that are meant to update one value need an atomic"
    } else if is_by_thread && pair.is_twin {
        "if each element is meant for one thread, index it by `blockIdx.x * blockDim.x + threadIdx.x`; threads that are meant to update one value need an atomic"
    } else {
        "threads that update one value need an atomic, such as `atomicAdd(&total[0], x)`"
    }
}

/// A loop may start at the right index, and still step into another thread's elements.
fn own_element_help(addressing: &Addressing) -> &'static str {
    if addressing.may_step { OWN_ELEMENTS } else { OWN_ELEMENT }
}

//! The words for two accesses that nothing orders.

use super::access::verb;
use super::bounds::Addressing;
use super::{Finding, FindingKind, Reporter};
use crate::alu::Update;
use crate::checks::{AccessKind, Entry, Problem, Region, Touch};
use crate::flow::Fork;
use crate::help::Help;
use crate::program::{Action, Instruction, MemoryOp, Op, Stored, Strength};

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
            Problem::ForgottenBlock => {
                second = "writes the same value there".into();
                let axis = ['x', 'y', 'z'][self.forgotten_axis(cause[0]).unwrap_or_default()];
                (
                    FindingKind::Race,
                    "data race: blocks write the same elements",
                    Help::UseBlockIndex(axis),
                )
            }
            Problem::SeveralWinners => {
                (FindingKind::Race, "data race: several threads pass one test", Help::OneWinner)
            }
            Problem::TestedValue => (
                FindingKind::BenignRace,
                "a value is tested while other threads change it",
                Help::TestAndChange,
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

    fn same_value_help(&self, Pair { later, is_twin, .. }: Pair) -> Help {
        let addressing = self.addressing(later.site);
        if addressing.is_loaded {
            Help::SameValueFromLoadedIndex
        } else if addressing.has_several_axes() && addressing.lacks_a_guard() {
            Help::OwnElementAndGuard
        } else if is_twin && addressing.follows_the_thread() {
            own_element_help(&addressing)
        } else if addressing.follows_the_thread() {
            Help::SameValueFromThreadIndex
        } else if addressing.may_step && !self.reads_an_index() {
            Help::EveryThreadDoesAll
        } else {
            Help::OneThreadStores
        }
    }

    fn reads_an_index(&self) -> bool {
        let kernel = &self.program.functions[self.job.kernel.function];
        kernel.lineage.iter().any(|register| register.axes() != 0)
    }

    fn race_help(&self, cause: &[&Entry], pair: Pair) -> Help {
        let Pair { later, earlier, .. } = pair;
        let kinds =
            || cause.iter().filter_map(|entry| Some([entry.touch.kind, entry.earlier?.kind]));
        let writes_twice = kinds().any(|kinds| kinds == [AccessKind::Write; 2]);
        let is_literal =
            |op: &MemoryOp| matches!(op.action, Action::Store { value: Stored::Literal, .. });
        let is_flag = later.site != earlier.site
            && self.is_op(later, is_literal)
            && self.is_op(earlier, is_literal);
        let either =
            |test: fn(&MemoryOp) -> bool| self.is_op(later, test) || self.is_op(earlier, test);
        let both =
            |test: fn(&MemoryOp) -> bool| self.is_op(later, test) && self.is_op(earlier, test);
        let adds = either(|op| op.action.update() == Some(Update::Accumulating));
        // A counter's load and its store may be on lines of their own.
        let is_a_counter = |touch: Touch| {
            matches!(touch.region, Region::Global(_))
                && self.address_lineage(touch.site).is_uniform()
        };
        let is_one_update = self.are_on_one_line(later.site, earlier.site)
            || later.kind != earlier.kind && is_a_counter(later) && is_a_counter(earlier);
        if !pair.is_same_block && either(|op| op.is_block_scoped) {
            Help::WiderScope
        } else if both(|op| op.strength != Strength::Plain)
            && (self.job.kernel.is_rust || both(|op| op.strength == Strength::Atomic))
        {
            Help::OneAtomicUpdate
        } else if adds && self.tests_before_adding(pair) {
            Help::TestTheResult
        } else if adds && self.reads_straight_after_adding(pair) {
            Help::UseTheResult
        } else if self.place(later.site).is_library {
            Help::BarrierBeforeReuse
        } else if self.locks_without_a_fence(later) {
            Help::FenceTheLock
        } else if writes_twice && !is_flag && is_one_update {
            self.help_for_one_target(cause, pair)
        } else {
            self.help_to_order(pair)
        }
    }

    /// Several threads write to one element, from one line.
    fn help_for_one_target(&self, cause: &[&Entry], pair: Pair) -> Help {
        let addressing = self.addressing(pair.later.site);
        let touches = cause.iter().flat_map(|entry| [Some(entry.touch), entry.earlier]).flatten();
        let reads = Vec::from_iter(touches.filter(|touch| touch.kind == AccessKind::Read));
        let is_volatile = |touch| self.is_op(touch, |op| op.strength == Strength::Volatile);
        let Touch { region, len, width, .. } = pair.later;
        let is_shared_scalar = matches!(region, Region::Shared(1..)) && len == width;
        if !pair.is_same_warp && is_volatile(pair.later) && is_volatile(pair.earlier) {
            Help::VolatileIsNotAtomic
        } else if addressing.has_several_axes() && addressing.lacks_a_guard() {
            Help::OwnElementAndGuard
        } else if addressing.has_several_axes() {
            Help::OwnElementByRow
        } else if reads.iter().any(|&read| self.is_op(read, |op| op.is_test)) {
            Help::AtomicTestAndStore
        } else if is_shared_scalar && reads.iter().all(|read| read.site > pair.later.site) {
            Help::OneForTheBlock
        } else if !reads.is_empty() {
            update_help(&addressing, pair)
        } else if addressing.is_loaded {
            Help::SameLoadedIndex
        } else {
            own_element_help(&addressing)
        }
    }

    fn help_to_order(
        &self,
        Pair { later, earlier, is_same_block, is_same_warp, .. }: Pair,
    ) -> Help {
        let may_span_blocks =
            matches!(later.region, Region::Global(_)) && self.job.launch.blocks() > 1;
        let has_atomic = [later.kind, earlier.kind].contains(&AccessKind::Atomic);
        if !is_same_block {
            Help::NoBarrierSpansBlocks
        } else if may_span_blocks && has_atomic {
            Help::SeparateFromAtomics
        } else if may_span_blocks {
            Help::SecondBuffer
        } else if self.are_on_one_line(later.site, earlier.site) {
            Help::BarrierAfterEachPass
        } else if is_same_warp {
            Help::BarrierWithinWarp
        } else {
            Help::BarrierBetween
        }
    }

    /// Whether one access is a test whose branch holds the other.
    fn tests_before_adding(&self, Pair { later, earlier, .. }: Pair) -> bool {
        let (test, add) =
            if later.kind == AccessKind::Read { (later, earlier) } else { (earlier, later) };
        let code = self.program.code_of(self.program.function_at(test.site));
        let branch = code.into_iter().find(|(pc, one)| *pc > test.site && one.guard.is_some());
        let holds_the_addition = |(pc, _)| Fork::at(self.program, pc).inside.contains(&add.site);
        test.kind == AccessKind::Read
            && self.is_op(test, |op| op.is_test)
            && branch.is_some_and(holds_the_addition)
    }

    /// Whether every thread that makes the atomic goes on to the read, with no barrier between.
    fn reads_straight_after_adding(&self, Pair { later, earlier, .. }: Pair) -> bool {
        let (read, add) =
            if later.kind == AccessKind::Read { (later, earlier) } else { (earlier, later) };
        let between = self.program.code.get(add.site as usize..read.site as usize);
        let is_straight = |one: &Instruction| {
            one.guard.is_none() && !matches!(one.op, Op::Barrier(_) | Op::Branch(_) | Op::Return)
        };
        read.kind == AccessKind::Read && between.is_some_and(|code| code.iter().all(is_straight))
    }

    /// Whether an access lies between a compare-and-swap and an exchange, in code with no fence.
    fn locks_without_a_fence(&self, touch: Touch) -> bool {
        let function = self.program.function_at(touch.site);
        let has = |wanted| {
            let mut code = self.program.code_of(function);
            code.any(
                |(_, one)| matches!(&one.op, Op::Memory(op) if op.action.update() == Some(wanted)),
            )
        };
        !function.has_fence && has(Update::CompareAndSwap) && has(Update::Exchange)
    }

    fn is_op(&self, touch: Touch, test: impl Fn(&MemoryOp) -> bool) -> bool {
        matches!(&self.program.code[touch.site as usize].op, Op::Memory(op) if test(op))
    }
}

/// An update in place, as in `y[i] += x[i]`, may be meant for one thread and reached by a wrong index.
fn update_help(addressing: &Addressing, pair: Pair) -> Help {
    let is_by_thread = addressing.follows_the_thread() && !addressing.is_loaded;
    if is_by_thread && addressing.may_step {
        Help::OwnElementsOrAtomic
    } else if is_by_thread && pair.is_twin {
        Help::OwnElementOrAtomic
    } else {
        Help::UseAtomic
    }
}

/// A loop may start at the right index, and still step into another thread's elements.
fn own_element_help(addressing: &Addressing) -> Help {
    if addressing.may_step { Help::OwnElementsInLoop } else { Help::OwnElement }
}

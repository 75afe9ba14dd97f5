//! Tells the races that change a result from the harmless ones that look like them.

use super::Reporter;
use crate::alu::Update;
use crate::checks::{AccessKind, Entry, Problem, Region};
use crate::flow::Fork;
use crate::lineage::Lineage;
use crate::program::{Action, Op, Pc, Special};

impl Reporter<'_> {
    /// `None` if it is not worth a word.
    pub(super) fn weigh(&self, entry: Entry) -> Option<Entry> {
        let problem = match entry.problem {
            Problem::SameValue | Problem::SameConstant if self.forgotten_axis(&entry).is_some() => {
                Problem::ForgottenBlock
            }
            Problem::SameConstant => return None,
            Problem::TestedValue if self.rewards_the_winner(&entry) => Problem::SeveralWinners,
            problem => problem,
        };
        Some(entry.with_problem(problem))
    }

    /// The axis along which two blocks make the same store, although it goes by the thread's index.
    pub(super) fn forgotten_axis(&self, entry: &Entry) -> Option<usize> {
        let (later, launch) = (entry.touch, &self.job.launch);
        let address = self.address_lineage(later.site);
        let is_by_thread =
            address.has(Lineage::THREAD) && !address.has(Lineage::LOADED | Lineage::UNKNOWN);
        if !is_by_thread || !matches!(later.region, Region::Global(_)) {
            return None;
        }
        let kernel = &self.program.functions[self.job.kernel.function];
        let may_read = |axis| {
            self.program.code_of(kernel).any(|(_, instruction)| match instruction.op {
                Op::Special { which: Special::Block(read), .. } => read == axis,
                Op::Call(_) => true,
                _ => false,
            })
        };
        // Every block may fill the same small table on purpose. It has no more elements than threads.
        let leaves_elements = !address.has(Lineage::MERGED)
            && later.len / later.width > launch.block_threads() as usize;
        let [one, other] = [later, entry.earlier?].map(|touch| launch.thread(touch.thread).block);
        let mut differing = (0..3).filter(|&axis| one[axis] != other[axis]);
        differing
            .find(|&axis| !address.has_block_axis(axis) && (leaves_elements || !may_read(axis)))
    }

    /// Whether a thread that passes the test also does something that must not be done twice.
    fn rewards_the_winner(&self, entry: &Entry) -> bool {
        let touches = [Some(entry.touch), entry.earlier].into_iter().flatten();
        let Some(set) = touches.into_iter().find(|touch| touch.kind == AccessKind::Write) else {
            return false;
        };
        let function = self.program.function_at(set.site);
        let tests = self.program.code_of(function).filter(|(pc, instruction)| {
            let is_loaded = |(guard, _)| function.lineage[guard as usize].has(Lineage::LOADED);
            *pc < set.site && instruction.guard.is_some_and(is_loaded)
        });
        let mut arms = Vec::from_iter(tests)
            .into_iter()
            .rev()
            .map(|(pc, _)| Fork::at(self.program, pc).inside);
        let arm = arms.find(|inside| inside.contains(&set.site)).unwrap_or_default();
        arm.into_iter().any(|pc| pc != set.site && self.counts_each_time(pc))
    }

    /// An addition does, and so does a store to the thread's own element.
    fn counts_each_time(&self, pc: Pc) -> bool {
        let Op::Memory(memory) = &self.program.code[pc as usize].op else { return false };
        let address = self.address_lineage(pc);
        match memory.action {
            Action::Atomic { kind, .. } => kind == Update::Accumulating,
            Action::Store { .. } => {
                address.axes() != 0
                    && !address.has(Lineage::LOADED | Lineage::LOCAL | Lineage::UNKNOWN)
            }
            Action::Load(_) => false,
        }
    }
}

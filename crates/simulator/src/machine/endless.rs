//! Tells a loop that can never end from one that is only long.

use super::Machine;
use super::warp::{State, Warp};
use crate::checks::{Halt, Position};
use crate::flow;
use crate::lanes;
use crate::program::Op;

/// Enough for a counter of one byte to come round.
const MOST_ROUNDS: usize = 600;
/// Warps that the budget stopped at different points fall into step in a few rounds.
const SETTLING_ROUNDS: usize = 16;
const MOST_INSTRUCTIONS: u64 = 20_000_000;

/// A block that has changed no memory for some rounds.
#[derive(Default)]
pub struct Standstill {
    rounds: usize,
    steers: Vec<bool>,
    first_state: Vec<u64>,
}

impl Machine<'_, '_> {
    /// Called after each round. Returns whether the block has come back to an earlier state.
    pub(super) fn stands_still(&mut self, warps: &[Warp], standstill: &mut Standstill) -> bool {
        /// A loop that backs off has reached its longest pause by then.
        const PATIENCE: usize = 100;
        standstill.rounds += 1;
        if std::mem::take(&mut self.has_changed_memory) {
            standstill.rounds = 0;
        }
        if standstill.rounds == PATIENCE {
            standstill.steers = self.steering(warps).0;
            standstill.first_state = state(warps, &standstill.steers);
            self.has_polled_global_memory = false;
        }
        (PATIENCE + 1..PATIENCE + MOST_ROUNDS).contains(&standstill.rounds)
            && state(warps, &standstill.steers) == standstill.first_state
    }

    /// Where the block's threads stand, with those that can run first.
    pub(super) fn stuck(&self, warps: &[Warp]) -> Vec<Position> {
        let mut stuck = self.positions(warps, |state| state == State::Ready);
        stuck.extend(self.positions(warps, |state| state != State::Ready));
        stuck
    }

    /// Runs on a little, one pass of each loop at a time, to see whether the block comes back to
    /// a state that it has been in.
    #[cold]
    pub(super) fn judge_spent_budget(&mut self, warps: &mut [Warp]) -> Halt {
        let stuck = self.stuck(warps);
        let (spent, printed) = (self.spent, self.printed.len());
        self.passes_per_turn = 1;
        self.deadline =
            spent.saturating_add(MOST_INSTRUCTIONS.min(self.job.launch.total_budget / 8));
        let repeats = self.repeats(warps);
        self.spent = spent;
        self.printed.truncate(printed);
        if repeats { Halt::Endless(stuck) } else { Halt::StillRunning(stuck) }
    }

    /// Which registers can affect where a thread goes, and whether memory can.
    fn steering(&self, warps: &[Warp]) -> (Vec<bool>, bool) {
        let entry = self.program.functions[self.job.kernel.function].entry.unwrap_or_default();
        let (mut steers, mut reads_memory) = flow::steering(self.program, entry);
        let end = self.program.functions[self.job.kernel.function].end;
        if self.program.code[entry as usize..end as usize]
            .iter()
            .any(|instruction| matches!(instruction.op, Op::Call(_)))
        {
            // A callee's rows lie past the kernel's, and may all steer.
            reads_memory |= warps.iter().any(|warp| warp.registers.len() > steers.len());
            if reads_memory {
                steers.fill(true);
            }
        }
        (steers, reads_memory)
    }

    fn repeats(&mut self, warps: &mut [Warp]) -> bool {
        let (steers, reads_memory) = self.steering(warps);
        let mut first = None;
        for round in 0..MOST_ROUNDS {
            if self.spent > self.deadline || !matches!(self.run_round(warps), Ok(true)) {
                return false;
            }
            if round < SETTLING_ROUNDS {
                continue;
            }
            let state = state(warps, &steers);
            match &first {
                None => self.has_changed_memory = false,
                Some(first) if *first == state => {
                    return !(reads_memory && self.has_changed_memory);
                }
                Some(_) => {}
            }
            first.get_or_insert(state);
        }
        false
    }
}

/// Where each thread stands, and all that it holds which can affect where it goes.
fn state(warps: &[Warp], steers: &[bool]) -> Vec<u64> {
    let mut state = Vec::new();
    for warp in warps {
        for lane in lanes::each(warp.alive) {
            for path in warp.paths.iter().filter(|path| path.lanes >> lane & 1 != 0) {
                state.extend([path.pc.into(), u64::from(path.state == State::Ready)]);
                state.extend(path.callers.iter().map(|&(_, call)| u64::from(call)));
            }
            for (index, row) in warp.registers.iter().enumerate() {
                if steers.get(index) != Some(&false) {
                    state.push(row[lane]);
                }
            }
        }
    }
    state
}

//! A block's barriers.

use super::Machine;
use super::meet::tally;
use super::warp::{Path, State, Warp};
use crate::checks::{Event, Halt, Position, Problem, Touch, Use};
use crate::lanes;
use crate::program::{Barrier, Op, Pc};

impl Machine<'_, '_> {
    /// Called when no thread of the block can run. Threads that have exited count as arrived.
    pub(super) fn pass_barrier(&mut self, warps: &mut [Warp]) -> Result<(), Box<Halt>> {
        let paths =
            || warps.iter().flat_map(|warp| warp.paths.iter().map(move |path| (warp, path)));
        let Some((first_warp, leader)) = paths().next() else { return Ok(()) };
        let number = |warp: &Warp, path: &Path| {
            let number = self.barrier_at(path)?.meets_by_number?;
            let row = warp.read(&self.job.instance.constants, path.frame, number);
            Some(row[lanes::first(path.lanes)] as u32)
        };
        let wanted = number(first_warp, leader);
        let meets = |(warp, path): (&Warp, &Path)| match wanted {
            Some(_) => number(warp, path) == wanted,
            None => path.state == State::AtBarrier && path.is_at(leader),
        };
        if !paths().all(meets) {
            return Err(Box::new(Halt::Deadlock(self.positions(warps, |_| true))));
        }
        self.note_departures(warps, leader.site(self.program));
        let (mut threads, mut ayes) = (0, 0);
        for warp in warps.iter() {
            for path in &warp.paths {
                let Some((_, _, predicate)) =
                    self.barrier_at(path).and_then(|barrier| barrier.reduce)
                else {
                    continue;
                };
                self.demand(warp, path, path.lanes, predicate, 1, Use::Branch);
                let row = warp.read(&self.job.instance.constants, path.frame, predicate);
                threads += path.lanes.count_ones();
                ayes += lanes::filter(path.lanes, |lane| row[lane] & 1 != 0).count_ones();
            }
        }
        for warp in warps {
            for index in 0..warp.paths.len() {
                let path = &mut warp.paths[index];
                let (reduce, frame, lanes) =
                    (self.barrier_at(path).and_then(|b| b.reduce), path.frame, path.lanes);
                (path.state, path.pc) = (State::Ready, path.pc + 1);
                if let Some((vote, to, _)) = reduce {
                    warp.write(frame, to, &[tally(vote, ayes, threads); 32], lanes);
                }
            }
        }
        self.checks.event(Event::Barrier);
        Ok(())
    }

    fn barrier_at(&self, path: &Path) -> Option<Barrier> {
        match self.program.code[path.pc as usize].op {
            Op::Barrier(barrier) if path.state == State::AtBarrier => Some(barrier),
            _ => None,
        }
    }

    /// Notes the threads that left before this barrier, and warns of those that went round it.
    fn note_departures(&mut self, warps: &[Warp], barrier: Pc) {
        let line = |pc: Pc| self.program.code[pc as usize].place;
        for warp in warps {
            for &(lanes, branch) in &warp.departures {
                let thread = self.first_thread_of(warp) + lanes::first(lanes) as u32;
                let is_skipped = *self.skips.entry((branch, barrier)).or_insert_with(|| {
                    self.program.sources.leads_round(line(branch), line(barrier))
                });
                if is_skipped {
                    self.checks.log.add(
                        Problem::SkippedBarrier,
                        Touch::at(barrier, thread),
                        None,
                        lanes,
                    );
                } else {
                    self.departure.get_or_insert(Position { site: branch, thread, threads: 1 });
                }
            }
        }
    }
}

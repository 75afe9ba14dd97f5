//! Runs a warp's paths, one instruction at a time.

use super::Machine;
use super::warp::{Path, State, Warp};
use crate::checks::{Event, Halt, Position, Problem, Use};
use crate::lanes;
use crate::meter::Step;
use crate::program::{Input, Op, Pc};

impl Machine<'_, '_> {
    /// Runs until every path has exited, is waiting, or has yielded.
    pub(super) fn run_warp(&mut self, warp: &mut Warp) -> Result<(), Box<Halt>> {
        let mut passes = 0;
        while self.spent <= self.deadline
            && let Some(mut path) = warp.take_next(self.program)
        {
            let alive = warp.alive;
            self.run_path(warp, &mut path, &mut passes)?;
            let may_meet =
                path.lanes == 0 || warp.alive != alive || matches!(path.state, State::Meeting(_));
            if path.lanes != 0 {
                warp.paths.push(path);
            }
            if may_meet {
                self.hold_meetings(warp);
            }
        }
        warp.paths.iter_mut().for_each(|path| path.has_yielded = false);
        Ok(())
    }

    /// Runs until the path splits, waits, exits, yields or catches up with another.
    fn run_path(
        &mut self,
        warp: &mut Warp,
        path: &mut Path,
        passes: &mut u32,
    ) -> Result<(), Box<Halt>> {
        let (program, constants) = (self.program, &self.job.instance.constants[..]);
        let rival = warp.earliest(program);
        let (path_count, lanes) = (warp.paths.len(), path.lanes);
        loop {
            let instruction = &program.code[path.pc as usize];
            let frame = path.frame;
            if self.stepping.is_some() {
                self.before_instruction(warp, path);
            }
            let active = match instruction.guard {
                None => path.lanes,
                Some((register, wanted)) => {
                    let is_marked = warp.marks.lanes(frame.row(register)) & path.lanes != 0;
                    if is_marked && self.branch_on_marked(warp, path, register) {
                        return Ok(());
                    }
                    if path.callers.is_empty() {
                        path.last_branch = Some(path.pc);
                    }
                    let truths = lanes::truths(warp.row(frame, register), path.lanes);
                    if wanted { truths } else { path.lanes & !truths }
                }
            };
            self.spent += 1;
            if let Some(meter) = &mut self.meter {
                let (site, warp) = (path.site(program), warp.index);
                meter.step(instruction, &Step { site, warp, lanes: path.lanes, active });
            }
            let mut next = path.pc + 1;
            match &instruction.op {
                _ if active == 0 => {}
                Op::Compute { to, from, compute, role } => {
                    self.compute(warp, path, active, *to, from, compute, *role);
                }
                Op::Copy { to, from: Input::Register(from) } => {
                    warp.copy(frame.row(*from), frame.row(*to), active);
                }
                Op::Copy { to, from: Input::Constant(index) } => {
                    warp.write(frame, *to, &constants[*index as usize], active);
                }
                Op::Special { to, which } => self.read_special(*which, warp, path, *to, active),
                Op::Argument { to, index, offset, ty } => {
                    let bytes = self
                        .spaces
                        .arguments
                        .get(*index)
                        .and_then(|bytes| bytes.get(*offset..offset + ty.bytes()));
                    let value = ty.extend(bytes.map_or(0, super::transfer::read_bits));
                    warp.fill(frame, *to, value, active);
                }
                Op::Memory(memory) => path.is_polling |= self.access(warp, path, active, memory),
                Op::Fence { block_only } => {
                    self.spent += 8 * u64::from(active.count_ones());
                    self.checks.event(Event::Fence {
                        warp: warp.index,
                        lanes: active,
                        block_only: *block_only,
                    });
                }
                Op::Check(check) => self.check(warp, path, active, check),
                Op::Declare(..) => self.spent -= 1,
                Op::CommitCopies => warp.copies.commit(active),
                Op::WaitForCopies(groups) => warp.copies.wait(active, *groups, &mut self.spaces),
                Op::Branch(target) => {
                    if active != path.lanes {
                        warp.split(path, path.lanes & !active).pc = next;
                    }
                    next = *target;
                }
                // The rest are rare, so lanes that their guard excludes simply go ahead as a new path.
                op @ (Op::Switch(..)
                | Op::Call(_)
                | Op::Return
                | Op::Exit
                | Op::Trap
                | Op::Barrier(_)
                | Op::Collective(_)
                | Op::NotSimulated(_)) => {
                    if active != path.lanes {
                        warp.split(path, path.lanes & !active).pc = next;
                    }
                    self.spent += u64::from(active.count_ones());
                    match self.control(op, warp, path)? {
                        Some(pc) => next = pc,
                        None => return Ok(()),
                    }
                }
            }
            // Only a loop, a call or a return leads to a lower rank.
            if program.code[next as usize].rank <= instruction.rank {
                let is_loop = path.frame == frame;
                *passes += u32::from(is_loop);
                let turn_is_over = is_loop && std::mem::take(&mut path.is_polling)
                    || *passes & (self.passes_per_turn - 1) == 0;
                path.has_yielded = is_loop && turn_is_over || self.spent > self.deadline;
            }
            path.pc = next;
            let has_split = warp.paths.len() != path_count || path.lanes != lanes;
            if path.has_yielded
                || has_split
                || rival.is_some_and(|rival| path.progress(&warp.paths[rival], program).is_ge())
            {
                return Ok(());
            }
        }
    }

    /// Returns where the path goes on, or `None` if it has stopped.
    fn control(
        &mut self,
        op: &Op,
        warp: &mut Warp,
        path: &mut Path,
    ) -> Result<Option<Pc>, Box<Halt>> {
        match op {
            Op::Switch(index, targets) => {
                let choice = self.agree(warp, path, *index, u32::MAX.into());
                let target = targets.get(choice as usize).copied();
                return target
                    .map(Some)
                    .ok_or_else(|| Box::new(Halt::BadJump(self.position(warp, path))));
            }
            Op::Call(call) => return self.call(warp, path, call),
            Op::Return if !path.callers.is_empty() => {
                return Ok(Some(self.return_to_caller(warp, path)));
            }
            Op::Barrier(barrier) => {
                if let Some(number) = barrier.meets_by_number {
                    self.agree(warp, path, number, u32::MAX.into());
                }
                path.state = State::AtBarrier;
            }
            Op::Collective(collective) => {
                let members = self.agree(warp, path, collective.members, u32::MAX.into()) as u32;
                if path.lanes & !members != 0 {
                    let outsiders = Path { lanes: path.lanes & !members, ..path.clone() };
                    return Err(Box::new(Halt::NotInMask(
                        self.position(warp, &outsiders),
                        members,
                    )));
                }
                path.state = State::Meeting(members);
            }
            Op::NotSimulated(what) => {
                return Err(Box::new(Halt::NotSimulated(
                    self.position(warp, path),
                    format!("the instruction `{what}`"),
                )));
            }
            Op::Trap => self.abort(warp, path, Problem::Trap, String::new()),
            Op::Return | Op::Exit => warp.exit(path),
            Op::Compute { .. }
            | Op::Copy { .. }
            | Op::Special { .. }
            | Op::Argument { .. }
            | Op::Memory(_)
            | Op::Fence { .. }
            | Op::Check(_)
            | Op::Declare(..)
            | Op::CommitCopies
            | Op::WaitForCopies(_)
            | Op::Branch(_) => unreachable!("`run_path` runs these itself"),
        }
        Ok(None)
    }

    /// Keeps in `path` the lanes whose `input` equals the first lane's; the others try again later.
    pub(super) fn agree(
        &mut self,
        warp: &mut Warp,
        path: &mut Path,
        input: Input,
        mask: u64,
    ) -> u64 {
        self.demand(warp, path, path.lanes, input, mask, Use::Branch);
        let row = warp.read(&self.job.instance.constants, path.frame, input);
        let value = row[lanes::first(path.lanes)] & mask;
        let others = lanes::filter(path.lanes, |lane| row[lane] & mask != value);
        if others != 0 {
            warp.split(path, others);
        }
        value
    }

    pub(super) fn abort(
        &mut self,
        warp: &mut Warp,
        path: &mut Path,
        problem: Problem,
        message: String,
    ) {
        self.checks.log.add_message(problem, self.position(warp, path), path.lanes, message, None);
        self.checks.log.abort();
        warp.alive &= !std::mem::take(&mut path.lanes);
    }

    pub(super) fn first_thread_of(&self, warp: &Warp) -> u32 {
        self.first_thread + warp.index as u32 * 32
    }

    pub(super) fn position(&self, warp: &Warp, path: &Path) -> Position {
        let thread = self.first_thread_of(warp) + lanes::first(path.lanes) as u32;
        Position { site: path.site(self.program), thread, threads: path.lanes.count_ones() }
    }

    /// Where the block's threads in the chosen states stand, one entry for each instruction.
    pub(super) fn positions(
        &self,
        warps: &[Warp],
        chosen: impl Fn(State) -> bool,
    ) -> Vec<Position> {
        let paths = warps.iter().flat_map(|warp| warp.paths.iter().map(move |path| (warp, path)));
        let mut all: Vec<_> = paths
            .filter(|(_, path)| chosen(path.state))
            .map(|(warp, path)| (self.position(warp, path), path))
            .collect();
        all.sort_by_key(|(position, _)| position.thread);
        let mut merged: Vec<(Position, &Path)> = Vec::new();
        for (position, path) in all {
            match merged.iter_mut().find(|(_, other)| other.is_at(path)) {
                Some((earlier, _)) => earlier.threads += position.threads,
                None => merged.push((position, path)),
            }
        }
        merged.into_iter().map(|(position, _)| position).collect()
    }
}

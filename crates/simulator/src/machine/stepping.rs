//! Cuts a block's run into a debugger's steps.

use std::collections::BTreeSet;

use super::Machine;
use super::paused::Paused;
use super::warp::{Path, State, Warp};
use crate::BufferId;
use crate::checks::{Access, Region};
use crate::debug::{Area, Debugger, Line, WarpAccess, WarpState};
use crate::job::Job;
use crate::program::{Op, Pc, Program, Scope};

/// A step takes as long as this many instructions.
const STEP_COST: u64 = 200;

pub struct Stepping<'a> {
    debugger: &'a mut dyn Debugger,
    watched: usize,
    states: Vec<WarpState>,
    step: Option<Step>,
}

enum Step {
    Others,
    Line {
        /// At the latest instruction that was the reader's.
        path: Path,
        /// Those that began the line.
        lanes: u32,
        /// A loop on one line takes a step for each pass.
        visited: BTreeSet<Pc>,
    },
}

impl<'a> Stepping<'a> {
    pub fn new(job: &Job, watched: usize, debugger: &'a mut dyn Debugger) -> Self {
        let states = vec![WarpState::NotStarted; job.launch.block_threads().div_ceil(32) as usize];
        Self { debugger, watched, states, step: None }
    }
}

impl<'a> Machine<'a, '_> {
    #[cold]
    pub(super) fn before_instruction(&mut self, warp: &mut Warp, path: &Path) {
        let Some(mut stepping) = self.stepping.take_if(|stepping| stepping.watched == warp.index)
        else {
            return;
        };
        if is_a_stop(self.program, path.pc) && !stepping.continues(self.program, path) {
            self.end_step(&mut stepping, warp, Some(path));
            self.spent += STEP_COST;
            stepping.states[warp.index] = WarpState::Ready;
            let line = line_at(self.program, path);
            stepping.debugger.step_starts(
                Some(&line),
                &mut self.paused(&stepping.states, warp, [Some(path), None]),
            );
            stepping.step = Some(Step::Line {
                path: path.clone(),
                lanes: path.lanes,
                visited: BTreeSet::from([path.pc]),
            });
        }
        if let Op::Declare(home, bytes) = self.program.code[path.pc as usize].op {
            self.paused(&stepping.states, warp, [Some(path), None]).unset(home, bytes);
        }
        self.stepping = Some(stepping);
    }

    #[cold]
    pub(super) fn after_access(&mut self, warp: &mut Warp, path: &Path, access: &Access) {
        let area = match access.region {
            Region::Global(base) => Some(Area::Global(BufferId(base))),
            Region::Shared(index) => Some(Area::Shared(index)),
            Region::Local(_) | Region::Argument(_) => return,
            Region::Freed(_) | Region::View(_) | Region::Nowhere => None,
        };
        let Some(stepping) = self.stepping.take() else { return };
        let Access { kind, lanes, valid, offsets, width: bytes, .. } = *access;
        let access = WarpAccess { area, kind, warp: warp.index, lanes, valid, offsets, bytes };
        stepping
            .debugger
            .access(&access, &mut self.paused(&stepping.states, warp, [Some(path), None]));
        self.stepping = Some(stepping);
    }

    pub(super) fn before_turn(&mut self, warps: &mut [Warp], index: usize) {
        let Some(stepping) = &self.stepping else { return };
        if index != stepping.watched
            && warps[index].paths.iter().any(|path| path.state == State::Ready)
        {
            self.start_step_of_others(warps);
        }
    }

    pub(super) fn after_turn(&mut self, warp: &mut Warp) {
        let Some(mut stepping) = self.stepping.take() else { return };
        if matches!(stepping.step, Some(Step::Line { .. })) && warp.index == stepping.watched {
            self.end_step(&mut stepping, warp, None);
        }
        let waits = |path: &Path| path.state == State::AtBarrier;
        stepping.states[warp.index] = match warp.paths.first() {
            None => WarpState::Finished,
            Some(first) if warp.paths.iter().all(waits) => WarpState::AtBarrier(
                self.program.code[first.site(self.program) as usize].place.line,
            ),
            Some(_) => WarpState::Ready,
        };
        self.stepping = Some(stepping);
    }

    /// The moment at which every warp waits is a step of its own.
    pub(super) fn before_barrier(&mut self, warps: &mut [Warp]) {
        let Some(mut stepping) = self.stepping.take() else { return };
        let watched = &mut warps[stepping.watched];
        // Once the watched warp has finished, the rest is one step.
        if !watched.paths.is_empty() {
            self.end_step(&mut stepping, watched, None);
        }
        self.stepping = Some(stepping);
        self.start_step_of_others(warps);
        for state in self.stepping.iter_mut().flat_map(|stepping| &mut stepping.states) {
            if let WarpState::AtBarrier(_) = state {
                *state = WarpState::Ready;
            }
        }
    }

    pub(super) fn after_block(&mut self, warps: &mut [Warp]) {
        let Some(mut stepping) = self.stepping.take() else { return };
        let watched = &mut warps[stepping.watched];
        self.end_step(&mut stepping, watched, None);
        stepping.debugger.block_ends(&mut self.paused(&stepping.states, watched, [None, None]));
    }

    fn start_step_of_others(&mut self, warps: &mut [Warp]) {
        let Some(mut stepping) = self.stepping.take_if(|stepping| stepping.step.is_none()) else {
            return;
        };
        let watched = &mut warps[stepping.watched];
        stepping
            .debugger
            .step_starts(None, &mut self.paused(&stepping.states, watched, [None, None]));
        stepping.step = Some(Step::Others);
        self.stepping = Some(stepping);
    }

    fn end_step(&mut self, stepping: &mut Stepping, warp: &mut Warp, next: Option<&Path>) {
        let Some(step) = stepping.step.take() else { return };
        let last = match step {
            Step::Line { path, lanes, .. } => Some(Path { lanes, ..path }),
            Step::Others => None,
        };
        stepping.debugger.step_ends(&mut self.paused(
            &stepping.states,
            warp,
            [last.as_ref(), next],
        ));
    }

    /// `running` has the paths that are not in the warp's list.
    fn paused<'p>(
        &'p mut self,
        states: &'p [WarpState],
        warp: &'p mut Warp,
        running: [Option<&'p Path>; 2],
    ) -> Paused<'p, 'a> {
        let mistakes = self.checks.log.entries.iter().filter(|entry| !entry.problem.is_warning());
        let mistakes = mistakes.map(|entry| entry.threads).sum();
        Paused {
            program: self.program,
            spaces: &mut self.spaces,
            warp,
            running,
            states,
            printed: &self.printed,
            mistakes,
        }
    }
}

impl Stepping<'_> {
    /// Whether an instruction belongs to the step under way.
    fn continues(&mut self, program: &Program, next: &Path) -> bool {
        let Some(Step::Line { path, lanes, visited }) = &mut self.step else { return false };
        let line = |path: &Path| {
            let place = program.code[path.pc as usize].place;
            (place.file, place.line, path.callers.len())
        };
        let is_the_same =
            line(path) == line(next) && next.lanes == *lanes && !visited.contains(&next.pc);
        if is_the_same {
            path.pc = next.pc;
            visited.insert(next.pc);
        }
        is_the_same
    }
}

fn is_a_stop(program: &Program, pc: Pc) -> bool {
    let instruction = &program.code[pc as usize];
    if instruction.place.line == 0 || instruction.scope == Scope::Skipped {
        return false;
    }
    // Most jumps only end a line that has been shown, or stand for a closing brace.
    !matches!(instruction.op, Op::Branch(_)) || is_a_jump(program.line_at(pc))
}

fn is_a_jump(line: &str) -> bool {
    let words = first_kernel_cuda_source::lexer::tokens(line);
    let first = words.iter().find(|word| !["else", "{", "}"].contains(word));
    first.is_some_and(|word| ["break", "continue", "return", "goto"].contains(word))
}

fn line_at(program: &Program, path: &Path) -> Line {
    let place = program.code[path.pc as usize].place;
    let passage = program.sources.passage(place.file, place.line);
    Line {
        file: passage
            .map(|passage| &*passage.file)
            .or(program.sources.name(place.file))
            .unwrap_or_default()
            .into(),
        number: place.line,
        text: passage.and_then(|passage| passage.line(place.line)).unwrap_or_default().into(),
        lanes: path.lanes,
        symbol: program.functions[path.frame.function].name.clone(),
        depth: path.callers.len(),
    }
}

//! The interpreter. Blocks run in index order, a warp at a time, the same way on every run.

mod access;
mod async_copies;
mod barrier;
mod calls;
mod carry;
mod endless;
mod marks;
mod meet;
mod non_finite;
#[allow(missing_docs)]
mod paused;
mod print;
mod printf;
mod progress;
mod scratchpad;
mod spaces;
mod spread;
mod step;
mod stepping;
mod transfer;
mod uses;
mod values;
mod warp;

use std::collections::BTreeMap;
use std::ops::Range;

use endless::Standstill;
pub use paused::Paused;
use progress::Progress;
use spaces::Spaces;
pub use stepping::Stepping;
use warp::{State, Warp};

use crate::Caller;
use crate::checks::{Checks, Event, Halt, Position};
use crate::flow::Detour;
use crate::job::Job;
use crate::lanes::Row;
use crate::launch::{Launch, unflatten};
use crate::memory::Memory;
use crate::meter::Meter;
use crate::program::{Pc, Program};

/// Following an undefined value or a NaN in one lane takes as long as this many instructions.
const MARK_COST: u64 = 12;

/// A loop that polls memory yields on every pass; any other loop, after this many.
const PASSES_PER_TURN: u32 = 1 << 14;

/// A whole program's launch that has used a bad address is stopped after this many instructions.
const PATIENCE_AFTER_A_FAULT: u64 = 100_000_000;

/// What a launch leaves, beside its memory and its log.
pub struct Ran {
    pub printed: Vec<u8>,
    pub instructions: u64,
    pub blocks_not_run: u64,
}

pub struct Machine<'a, 'c> {
    job: &'a Job<'a>,
    program: &'a Program,
    spaces: Spaces<'a>,
    checks: &'a mut Checks<'c>,
    meter: Option<&'a mut Meter>,
    /// `threadIdx` for each warp of a block.
    thread_indices: Vec<[Row; 3]>,
    block_index: [u32; 3],
    /// The launch-wide number of the block's thread 0.
    first_thread: u32,
    /// The first of the block's threads to return before a barrier.
    departure: Option<Position>,
    scratch: Row,
    printed: Vec<u8>,
    spent: u64,
    /// The value of `spent` at which the current block is stopped.
    deadline: u64,
    /// A power of two.
    passes_per_turn: u32,
    has_changed_memory: bool,
    /// The block has polled a buffer that another block could write.
    has_polled_global_memory: bool,
    read_only: Vec<u64>,
    /// No NaN has been reported yet. Only the first is.
    seeks_nan: bool,
    /// Nor has an overflow.
    seeks_overflow: bool,
    /// What has been worked out about branches, and about pairs of a branch and a barrier.
    detours: BTreeMap<Pc, Option<Detour>>,
    skips: BTreeMap<(Pc, Pc), bool>,
    progress: Option<Progress>,
    /// A debugger follows one of the warps.
    pub stepping: Option<Box<Stepping<'a>>>,
    /// These two warps of a block take each other's turns.
    pub swapped_warps: [usize; 2],
}

impl<'a, 'c> Machine<'a, 'c> {
    pub fn new(
        job: &'a Job<'a>,
        memory: &'a mut Memory,
        checks: &'a mut Checks<'c>,
        meter: Option<&'a mut Meter>,
    ) -> Self {
        let indices = |warp: u32| {
            [0, 1, 2].map(|axis| {
                std::array::from_fn(|lane| {
                    unflatten(warp * 32 + lane as u32, job.launch.block)[axis].into()
                })
            })
        };
        Self {
            job,
            program: &job.instance.program,
            read_only: job.read_only_buffers(memory),
            spaces: Spaces::new(job, memory),
            checks,
            meter,
            thread_indices: (0..job.launch.block_threads().div_ceil(32)).map(indices).collect(),
            block_index: [0; 3],
            first_thread: 0,
            departure: None,
            scratch: [0; 32],
            printed: Vec::new(),
            spent: 0,
            deadline: 0,
            passes_per_turn: PASSES_PER_TURN,
            has_changed_memory: false,
            has_polled_global_memory: false,
            seeks_nan: true,
            seeks_overflow: true,
            detours: BTreeMap::new(),
            skips: BTreeMap::new(),
            progress: Progress::new(job),
            stepping: None,
            swapped_warps: [0, 0],
        }
    }

    pub fn run(mut self, blocks: Range<u32>) -> Ran {
        let mut blocks_not_run = blocks.len() as u64;
        let mut warps: Vec<Warp> = (0..self.thread_indices.len()).map(Warp::new).collect();
        for block in blocks {
            blocks_not_run -= 1;
            let ending = self.run_block(block, &mut warps);
            self.after_block(&mut warps);
            if let Err(halt) = ending {
                self.checks.log.halt = Some(*halt);
                break;
            }
            let is_long =
                self.job.launch.caller == Caller::Cpp && self.spent > PATIENCE_AFTER_A_FAULT;
            if self.checks.log.has_aborted() || is_long && self.checks.log.has_a_bad_address() {
                break;
            }
        }
        Ran { printed: self.printed, instructions: self.spent, blocks_not_run }
    }

    fn run_block(&mut self, block: u32, warps: &mut [Warp]) -> Result<(), Box<Halt>> {
        let threads = self.job.launch.block_threads();
        self.block_index = unflatten(block, self.job.launch.grid);
        self.first_thread = block * threads;
        self.departure = None;
        let Launch { budget, total_budget, .. } = self.job.launch;
        self.deadline = self.spent.saturating_add(budget).min(total_budget);
        self.checks.event(Event::Block { first_thread: self.first_thread });
        self.spaces.start_block();
        if let Some(meter) = &mut self.meter {
            meter.start_block();
        }
        for warp in warps.iter_mut() {
            warp.start(self.program, self.job.kernel.function, threads);
        }
        let mut standstill = Standstill::default();
        loop {
            let goes_on = self.run_round(warps)?;
            if let Some(progress) = &mut self.progress {
                progress.update(block, self.spent);
            }
            if !goes_on {
                return Ok(());
            }
            if self.job.kernel.polls && self.stands_still(warps, &mut standstill) {
                let has_later_block = u64::from(block) + 1 < self.job.launch.blocks();
                return Err(Box::new(match has_later_block && self.has_polled_global_memory {
                    true => Halt::WaitsForLaterBlock(self.stuck(warps)),
                    false => Halt::Endless(self.stuck(warps)),
                }));
            }
            if self.spent > self.deadline {
                // The verdict takes more rounds, which are none of a debugger's steps.
                self.after_block(warps);
                return Err(Box::new(self.judge_spent_budget(warps)));
            }
        }
    }

    /// Gives each warp a turn. Returns whether any thread is left, in which case some can run.
    fn run_round(&mut self, warps: &mut [Warp]) -> Result<bool, Box<Halt>> {
        for turn in 0..warps.len() {
            let index = match self.swapped_warps {
                [one, other] | [other, one] if turn == one => other,
                _ => turn,
            };
            self.before_turn(warps, index);
            self.run_warp(&mut warps[index])?;
            self.after_turn(&mut warps[index]);
        }
        let mut paths = warps.iter().flat_map(|warp| &warp.paths).peekable();
        if paths.peek().is_none() {
            return Ok(false);
        }
        if paths.all(|path| path.state != State::Ready) {
            self.before_barrier(warps);
            self.pass_barrier(warps)?;
        }
        Ok(true)
    }
}

//! What a debugger sees of one block, as one of its warps runs line by line.

use std::ops::Range;

use crate::checks::Checks;
use crate::job::Job;
use crate::machine::{Machine, Stepping};
use crate::memory::Memory;
use crate::{AccessKind, BufferId, Finding, Launch, report};

pub use crate::machine::Paused;

/// Memory that has a name, or is a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    Global(BufferId),
    Shared(usize),
}

/// A `__shared__`, `__constant__` or `__device__` variable.
pub struct NamedArea {
    pub area: Area,
    pub name: String,
    /// Its name in the PTX.
    pub symbol: String,
    pub bytes: usize,
    pub is_constant: bool,
    /// It is the `extern __shared__` array.
    pub is_dynamic: bool,
}

/// A line that some lanes of the watched warp run together.
#[derive(Clone)]
pub struct Line {
    pub file: String,
    pub number: u32,
    pub text: String,
    pub lanes: u32,
    pub(crate) symbol: String,
    /// How many calls lie between the kernel and the line's function.
    pub depth: usize,
}

impl Line {
    /// The name of the function that it is in. Demangling is too slow to do for every step.
    pub fn function(&self) -> String {
        crate::names::short_name(&self.symbol)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WarpState {
    NotStarted,
    Ready,
    /// With the barrier's line.
    AtBarrier(u32),
    Finished,
}

/// One instruction's access, by some lanes of any warp of the block.
pub struct WarpAccess<'a> {
    /// `None` for an address that is in no buffer.
    pub area: Option<Area>,
    pub kind: AccessKind,
    pub warp: usize,
    pub lanes: u32,
    /// The lanes whose access was allowed.
    pub valid: u32,
    /// Each lane's first byte, as two's complement.
    pub offsets: &'a [u64; 32],
    pub bytes: usize,
}

/// The block's time is cut into steps: a line of the watched warp, or all that others do in between.
pub trait Debugger {
    /// `None` stands for the other warps, or for a barrier that lets the block go on.
    fn step_starts(&mut self, line: Option<&Line>, now: &mut Paused);
    /// It has just been made.
    fn access(&mut self, access: &WarpAccess, now: &mut Paused);
    /// The variables are those in scope at the step's last instruction.
    fn step_ends(&mut self, now: &mut Paused);
    fn block_ends(&mut self, _now: &mut Paused) {}
}

/// Some blocks of a launch.
pub struct Blocks<'a> {
    pub launch: Launch,
    pub blocks: Range<u32>,
    /// These two warps of each block take each other's turns.
    pub swapped_warps: [usize; 2],
    /// With the warp that it watches. There is then one block.
    pub debugger: Option<(usize, &'a mut dyn Debugger)>,
}

/// Gives the mistakes in these blocks.
pub(crate) fn run(job: &Job, memory: &mut Memory, blocks: Blocks) -> Vec<Finding> {
    job.label_buffers(memory);
    let mut checks = Checks::new(job, memory, None);
    let mut machine = Machine::new(job, memory, &mut checks, None);
    machine.swapped_warps = blocks.swapped_warps;
    if let Some((warp, debugger)) = blocks.debugger {
        machine.stepping = Some(Box::new(Stepping::new(job, warp, debugger)));
    }
    machine.run(blocks.blocks);
    report::conclude(checks.log, job, memory).0
}

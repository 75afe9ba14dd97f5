//! Which branch is to blame for each lane that sits out an instruction.

use super::Step;
use crate::lanes;
use crate::program::Pc;

/// The last branch that divided a lane from others of its warp.
#[derive(Clone, Copy)]
pub struct Parting {
    pub site: Pc,
    pub was_taken: bool,
}

/// One for each lane of each of a block's warps.
pub struct Partings(Vec<[Option<Parting>; 32]>);

impl Partings {
    pub fn new(block_threads: u32) -> Self {
        Self(vec![[None; 32]; block_threads.div_ceil(32) as usize])
    }

    pub fn start_block(&mut self) {
        self.0.fill([None; 32]);
    }

    pub fn note(&mut self, step: &Step) {
        for lane in lanes::each(step.lanes) {
            let was_taken = step.active >> lane & 1 != 0;
            self.0[step.warp][lane] = Some(Parting { site: step.site, was_taken });
        }
    }

    /// A lane that a partial warp lacks has none.
    pub fn of_idle_lanes(&self, step: &Step) -> impl Iterator<Item = Parting> {
        let partings = &self.0[step.warp];
        lanes::each(!step.lanes).filter_map(|lane| partings[lane])
    }
}

/// Whether the two sides are mixed, and not just the lower lanes and the upper. Each row of a block
/// is judged alone, since a guard on `x` cuts them all.
pub fn is_interleaved(step: &Step, block_width: usize) -> bool {
    let mut changes = 0;
    let mut last = None;
    for lane in lanes::each(step.lanes) {
        let row = (32 * step.warp + lane) / block_width;
        let side = step.active >> lane & 1;
        changes = match last {
            Some((last_row, last_side)) if last_row == row => changes + (side ^ last_side),
            _ => 0,
        };
        if changes > 1 {
            return true;
        }
        last = Some((row, side));
    }
    false
}

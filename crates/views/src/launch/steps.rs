//! A launch's pictures, cut at its barriers.

use std::collections::{BTreeMap, BTreeSet};

use first_kernel_sim::{AccessKind, Launch, Outcome, Target, WarpAccess};

use super::Grid;
use crate::touches::Touch;

/// What the threads in the pictures did between two barriers.
#[derive(Clone)]
pub struct Step {
    /// The lines that touched memory.
    pub lines: BTreeSet<u32>,
    /// For each grid, the threads and elements that met.
    pub cells: Vec<BTreeMap<(u32, i64), Touch>>,
}

/// One more than the barriers that the drawn blocks pass, whether or not the drawn threads reach them.
pub fn step_count(outcome: &Outcome, launch: &Launch, grids: &[Grid]) -> usize {
    let per_block: u32 = launch.block.iter().product();
    let threads = grids.iter().flat_map(|grid| &grid.window.threads);
    let barriers =
        threads.filter_map(|thread| outcome.trace.barriers.get(&(thread / per_block * per_block)));
    barriers.max().map_or(1, |&most| most as usize + 1)
}

/// At least one step, and at most the first `most`.
pub fn steps(outcome: &Outcome, launch: &Launch, grids: &[Grid], most: usize) -> Vec<Step> {
    let empty = Step { lines: BTreeSet::new(), cells: vec![BTreeMap::new(); grids.len()] };
    let mut steps = vec![empty.clone(); step_count(outcome, launch, grids).min(most)];
    for (place, grid) in grids.iter().enumerate() {
        for access in &outcome.trace.accesses {
            let number = access.barriers as usize;
            let is_shown =
                access.lanes.iter().any(|lane| grid.window.threads.contains(&lane.thread));
            if access.target != grid.buffer.target || number >= most || !is_shown {
                continue;
            }
            if steps.len() <= number {
                steps.resize(number + 1, empty.clone());
            }
            steps[number].lines.extend(access.line);
            add(&mut steps[number].cells[place], access, grid);
        }
    }
    for (number, step) in (0..).zip(&mut steps) {
        for (cells, grid) in step.cells.iter_mut().zip(grids) {
            for (&place, touch) in cells.iter_mut().filter(|(_, touch)| touch.is_raced) {
                touch.is_raced = has_rival(outcome, launch, grid, number, place, touch.writes);
            }
        }
    }
    steps
}

/// A fault is marked only where the whole launch's picture has it too.
fn add(cells: &mut BTreeMap<(u32, i64), Touch>, access: &WarpAccess, grid: &Grid) {
    for lane in &access.lanes {
        for element in elements(access, lane.offset, grid) {
            let Some(whole) = grid.touches.cells.get(&(lane.thread, element)) else { continue };
            let touch = cells.entry((lane.thread, element)).or_default();
            touch.reads |= access.kind != AccessKind::Write;
            touch.writes |= access.kind != AccessKind::Read;
            touch.is_stray |= !lane.is_valid;
            touch.reads_unwritten |= whole.reads_unwritten && lane.is_unwritten;
            touch.is_raced |= whole.is_raced && grid.window.threads.contains(&lane.thread);
        }
    }
}

fn elements(access: &WarpAccess, offset: i64, grid: &Grid) -> std::ops::RangeInclusive<i64> {
    let size = grid.buffer.element_bytes.max(1) as i64;
    offset.div_euclid(size)..=offset.saturating_add(access.bytes as i64 - 1).div_euclid(size)
}

/// Whether another thread touches the element with no barrier in between, and either of them writes.
fn has_rival(
    outcome: &Outcome,
    launch: &Launch,
    grid: &Grid,
    barriers: u32,
    (thread, element): (u32, i64),
    writes: bool,
) -> bool {
    let per_block: u32 = launch.block.iter().product();
    let is_global = matches!(grid.buffer.target, Target::Argument(_));
    // The rival may lie past the end of a trace that was cut.
    if is_global && outcome.trace.omitted > 0 {
        return true;
    }
    let mut accesses = outcome.trace.accesses.iter().filter(|access| {
        access.target == grid.buffer.target && (writes || access.kind != AccessKind::Read)
    });
    accesses.any(|access| {
        access.lanes.iter().any(|lane| {
            let is_of_the_block = lane.thread / per_block == thread / per_block;
            let is_unordered =
                if is_of_the_block { access.barriers == barriers } else { is_global };
            is_unordered
                && lane.thread != thread
                && elements(access, lane.offset, grid).contains(&element)
        })
    })
}

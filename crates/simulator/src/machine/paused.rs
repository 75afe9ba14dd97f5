//! A block between two instructions, for a debugger to look at.

use std::ops::Range;

use super::spaces::{Spaces, Storage};
use super::transfer::read_bits;
use super::warp::{Frame, Path, Warp};
use crate::checks::{AccessKind, Region};
use crate::debug::{Area, WarpState};
use crate::program::{Home, Pc, Program, Scope};
use crate::{BufferId, lanes};

pub struct Paused<'p, 'a> {
    pub(super) program: &'a Program,
    pub(super) spaces: &'p mut Spaces<'a>,
    pub(super) warp: &'p mut Warp,
    pub(super) running: [Option<&'p Path>; 2],
    pub states: &'p [WarpState],
    /// All that the block has printed so far.
    pub printed: &'p [u8],
    /// It rises whenever a thread makes a mistake that is new to it.
    pub mistakes: u64,
}

impl Paused<'_, '_> {
    /// The lanes of the watched warp that exist and have not returned from the kernel.
    pub fn alive(&self) -> u32 {
        self.warp.alive
    }

    /// The last variable in scope where the warp stands.
    pub fn scope(&self) -> Option<usize> {
        let (depth, _) = self.shown_call()?;
        self.scope_at(call_of(self.leader()?, depth)?.1)
    }

    /// The same for one lane, which may wait elsewhere. `None` if it is not in the same call.
    pub fn scope_of(&self, lane: usize) -> Option<usize> {
        self.scope_at(self.place_of(lane)?.1)
    }

    /// Some bytes of a variable that is in the lane's scope. `None` if they are undefined.
    pub fn variable(&mut self, variable: usize, lane: usize, bytes: Range<usize>) -> Option<u64> {
        let (frame, _) = self.place_of(lane)?;
        let mask = u64::MAX >> (64 - 8 * bytes.len());
        match *self.program.homes.get(&variable)? {
            Home::Register(register) => {
                let shift = u32::try_from(8 * bytes.start).ok().filter(|shift| *shift < 64)?;
                Some(self.register(frame.row(register), lane, mask << shift)? >> shift)
            }
            Home::Memory(register) => {
                let address = self.register(frame.row(register), lane, u64::MAX)?;
                let (region, start) =
                    self.locate(lane, address.wrapping_add(bytes.start as u64), bytes.len())?;
                self.read(region, start..start + bytes.len())
            }
        }
    }

    /// Up to eight bytes. `None` if they are undefined, or outside the area.
    pub fn memory(&mut self, area: Area, bytes: Range<usize>) -> Option<u64> {
        let region = match area {
            Area::Global(BufferId(base)) => Region::Global(base),
            Area::Shared(index) => Region::Shared(index),
        };
        self.read(region, bytes)
    }

    /// The area that a lane's pointer is meant for, and its distance from the start in bytes.
    pub fn pointee(&self, lane: usize, address: u64) -> Option<(Area, i64)> {
        let mut addresses = [address; 32];
        let target = self.spaces.target(self.path_of(lane)?, &mut addresses, 1);
        let offset = addresses[0].wrapping_sub(target.base) as i64;
        match target.region {
            Region::Global(base) => Some((Area::Global(BufferId(base)), offset)),
            Region::Shared(index) => Some((Area::Shared(index), offset)),
            _ => None,
        }
    }

    /// A variable's declaration has been reached, perhaps again.
    pub(super) fn unset(&mut self, home: Home, bytes: usize) {
        let Some(path) = self.running[0] else { return };
        match home {
            Home::Register(register) => {
                let row = path.frame.row(register);
                self.warp.marks.unset(row..row + 1, path.lanes);
            }
            Home::Memory(register) => {
                for lane in lanes::each(path.lanes) {
                    let address = self.warp.row(path.frame, register)[lane];
                    if let Some((Region::Local(_), start)) = self.locate(lane, address, bytes) {
                        self.warp.locals.pad.written.fill(start..start + bytes, false);
                    }
                }
            }
        }
    }

    fn path_of(&self, lane: usize) -> Option<&Path> {
        self.running
            .into_iter()
            .flatten()
            .chain(&self.warp.paths)
            .find(|path| path.lanes >> lane & 1 != 0)
    }

    fn leader(&self) -> Option<&Path> {
        self.running[0].or_else(|| self.path_of(lanes::first(self.warp.alive) % 32))
    }

    /// The depth and the function of the innermost call that is in the reader's code.
    fn shown_call(&self) -> Option<(usize, usize)> {
        let leader = self.leader()?;
        (0..=leader.callers.len()).rev().find_map(|depth| {
            let (frame, pc) = call_of(leader, depth)?;
            (self.program.code[pc as usize].place.line != 0).then_some((depth, frame.function))
        })
    }

    fn place_of(&self, lane: usize) -> Option<(Frame, Pc)> {
        let (depth, function) = self.shown_call()?;
        call_of(self.path_of(lane)?, depth).filter(|(frame, _)| frame.function == function)
    }

    /// A lane that waits in the compiler's own code is about to run the next of the reader's.
    fn scope_at(&self, pc: Pc) -> Option<usize> {
        let rest = &self.program.code[pc as usize..self.program.function_at(pc).end as usize];
        match rest.iter().map(|one| one.scope).find(|scope| *scope != Scope::Skipped)? {
            Scope::UpTo(variable) => Some(variable as usize),
            Scope::NoVariables | Scope::Skipped => None,
        }
    }

    fn register(&self, row: usize, lane: usize, mask: u64) -> Option<u64> {
        if self.warp.marks.lanes(row) >> lane & 1 != 0
            && self.warp.marks.taint(row, lane)?.bits & mask != 0
        {
            return None;
        }
        Some(self.warp.registers[row][lane] & mask)
    }

    /// The region that holds these bytes, and where they start in its storage.
    fn locate(&self, lane: usize, address: u64, len: usize) -> Option<(Region, usize)> {
        let target = self.spaces.target(self.path_of(lane)?, &mut [address; 32], 1);
        let offset = usize::try_from(address.wrapping_sub(target.base))
            .ok()
            .filter(|offset| offset.saturating_add(len) <= target.len)?;
        match target.region {
            Region::Local(_) => {
                Some((target.region, self.warp.locals.place(lane, target.start + offset)))
            }
            region => Some((region, offset)),
        }
    }

    fn read(&mut self, region: Region, range: Range<usize>) -> Option<u64> {
        let Storage { bytes, written, stains } =
            self.spaces.storage(region, AccessKind::Read, &mut self.warp.locals)?;
        let bits = read_bits(bytes.get(range.clone())?);
        let has_holes = written.is_some_and(|written| written.gaps(range.clone()).next().is_some());
        let taint = stains.and_then(|stains| stains.get(range.start, range.len()));
        (!has_holes && taint.is_none_or(|taint| taint.bits == 0)).then_some(bits)
    }
}

/// The frame at a depth of a path's calls, and where that function stands.
fn call_of(path: &Path, depth: usize) -> Option<(Frame, Pc)> {
    if depth == path.callers.len() {
        Some((path.frame, path.pc))
    } else {
        path.callers.get(depth).copied()
    }
}

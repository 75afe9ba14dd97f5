//! Where a value must be defined: a branch and an address. Where it must be in range: a check.

use super::Machine;
use super::warp::{JUNK, Path, Warp};
use crate::checks::{Cause, Problem, Taint, Use};
use crate::flow::Detour;
use crate::lanes;
use crate::program::{Check, Input, Register};

impl Machine<'_, '_> {
    /// Reports the lanes in which any of these bits of `input` is undefined. Returns those of them
    /// whose value is junk, rather than what the memory happened to hold.
    #[inline]
    pub(super) fn demand(
        &mut self,
        warp: &Warp,
        path: &Path,
        lanes: u32,
        input: Input,
        bits: u64,
        how: Use,
    ) -> u32 {
        let mut junk = 0;
        for lane in lanes::each(lanes & warp.marked(path.frame, input)) {
            let Some(taint) = self.undefined(warp, path, input, lane, bits) else { continue };
            self.checks.log.add_use(taint.origin, how, self.here(warp, path, lane), 1 << lane);
            junk |= u32::from(taint.origin.cause != Cause::Unwritten) << lane;
        }
        junk
    }

    pub(super) fn undefined(
        &self,
        warp: &Warp,
        path: &Path,
        input: Input,
        lane: usize,
        bits: u64,
    ) -> Option<Taint> {
        self.taint(warp, path, input, lane).filter(|taint| taint.bits & bits != 0)
    }

    /// A thread that fails a check goes on, as it would on a GPU.
    pub(super) fn check(&mut self, warp: &Warp, path: &Path, active: u32, check: &Check) {
        let Check { rule, ty, operands } = *check;
        let (mut broken, mut values) = (active, None);
        if let Some(inputs) = operands {
            let rows = inputs.map(|one| warp.read(&self.job.instance.constants, path.frame, one));
            let of_lane = |lane: usize| rows.map(|row| ty.extend(row[lane]) as i64);
            // An undefined value is reported where it is used, if it ever is.
            let is_defined = |lane| {
                inputs.iter().all(|&one| self.undefined(warp, path, one, lane, ty.mask()).is_none())
            };
            broken = lanes::filter(active, |lane| {
                rule.is_broken(of_lane(lane), ty.bits) && is_defined(lane)
            });
            if broken == 0 {
                return;
            }
            values = Some(of_lane(lanes::first(broken)));
        }
        let first = self.here(warp, path, lanes::first(broken));
        if let Some(entry) = self.checks.log.add(Problem::Broken(rule), first, None, broken) {
            entry.operands = entry.operands.or(values);
        }
    }

    /// Returns whether lanes have left the path, or it has moved on.
    #[cold]
    pub(super) fn branch_on_marked(
        &mut self,
        warp: &mut Warp,
        path: &mut Path,
        predicate: Register,
    ) -> bool {
        let input = Input::Register(predicate);
        let taint = |lane| Some((lane, self.undefined(warp, path, input, lane, 1)?));
        let taints: Vec<(usize, Taint)> = lanes::each(path.lanes).filter_map(taint).collect();
        let undefined = taints.iter().fold(0, |all, (lane, _)| all | 1 << lane);
        if undefined == 0 {
            return false;
        }
        let detour =
            self.detours.entry(path.pc).or_insert_with(|| Detour::at(self.program, path.pc));
        let Some(Detour { join, writes }) = detour else {
            let junk = self.demand(warp, path, undefined, input, 1, Use::Branch);
            // Junk would only lead on to other mistakes, or round a loop two billion times.
            if junk != 0 {
                self.checks.log.abort();
                path.lanes &= !junk;
                warp.alive &= !junk;
            }
            return junk != 0;
        };
        // The branch only chooses values, which may yet be thrown away. They are undefined in turn.
        for &register in writes.iter() {
            warp.write(path.frame, register, &[JUNK; 32], undefined);
            for (lane, taint) in &taints {
                warp.marks.set(path.frame.row(register), *lane, Taint::whole(taint.origin));
            }
        }
        warp.split(path, undefined).pc = *join;
        true
    }
}

//! How a mark passes from a computation's operands to its result.
//!
//! There is no rule for each instruction. The computation is run again with other values in place of
//! the undefined bits, and the bits of the result that change are undefined.

use super::Machine;
use super::non_finite::Step;
use super::warp::{Path, Warp};
use crate::alu::{Compute, Role};
use crate::checks::{Cause, Origin, Taint, Touch};
use crate::lanes::{self, Row};
use crate::program::Input;

/// Extremes of each integer type and, as floats, zero, NaN and a huge number of each sign.
const PATTERNS: [u64; 6] = [
    0,
    u64::MAX,
    0x5555_5555_5555_5555,
    0xfeaa_aaaa_feaa_feaa,
    0x7fff_ffff_7fff_7fff,
    0x8000_0000_8000_8001,
];

type Taints = [Option<Taint>; 4];

impl Machine<'_, '_> {
    /// The taint on an operand in one lane. A variable that was never set gets its origin here.
    pub(super) fn taint(
        &self,
        warp: &Warp,
        path: &Path,
        input: Input,
        lane: usize,
    ) -> Option<Taint> {
        let Input::Register(register) = input else { return None };
        let row = path.frame.row(register);
        if warp.marks.lanes(row) >> lane & 1 == 0 {
            return None;
        }
        let unset = || Taint {
            is_computed: false,
            ..Taint::whole(Origin::new(Cause::Unset, self.here(warp, path, lane)))
        };
        Some(warp.marks.taint(row, lane).unwrap_or_else(unset))
    }

    pub(super) fn here(&self, warp: &Warp, path: &Path, lane: usize) -> Touch {
        Touch::at(path.site(self.program), self.first_thread_of(warp) + lane as u32)
    }

    /// The result is in `self.scratch`.
    #[cold]
    pub(super) fn taints_of_result(
        &self,
        warp: &Warp,
        path: &Path,
        suspects: u32,
        from: &[Input; 4],
        compute: &Compute,
        role: Role,
    ) -> Vec<(usize, Taint)> {
        let operands = from.map(|input| warp.read(&self.job.instance.constants, path.frame, input));
        let mut by_lane: Vec<(usize, Taints)> = Vec::new();
        let mut undefined = [[0; 32]; 4];
        for lane in lanes::each(suspects) {
            let taints = from.map(|input| self.taint(warp, path, input, lane));
            for (bits, taint) in undefined.iter_mut().zip(&taints) {
                bits[lane] = taint.map_or(0, |taint| taint.bits);
            }
            by_lane.push((lane, taints));
        }
        let changed = changed_bits(compute, role, operands, &undefined, &self.scratch, suspects);

        let mut results = Vec::new();
        for (lane, taints) in by_lane {
            let values = operands.map(|row| row[lane]);
            let origin = |cause| Origin::new(cause, self.here(warp, path, lane));
            let taint = match role {
                Role::Divides(ty) if (values[1] | undefined[1][lane]) & ty.mask() == 0 => {
                    Some(Taint::whole(origin(Cause::DivisionByZero)))
                }
                _ if changed[lane] != 0 => undefined_result(role, changed[lane], values, taints),
                _ if self.seeks_nan => {
                    let step = Step { role, from, values, taints, result: self.scratch[lane] };
                    let taint = step.mark(self.here(warp, path, lane));
                    taint.filter(|taint| {
                        self.seeks_overflow || taint.origin.cause != Cause::Overflow
                    })
                }
                _ => None,
            };
            results.extend(taint.map(|taint| (lane, taint)));
        }
        results
    }
}

fn changed_bits(
    compute: &Compute,
    role: Role,
    operands: [&Row; 4],
    undefined: &[Row; 4],
    result: &Row,
    lanes: u32,
) -> Row {
    let mut changed = [0; 32];
    let lanes = lanes::filter(lanes, |lane| undefined.iter().any(|bits| bits[lane] != 0));
    if lanes == 0 {
        return changed;
    }
    let (mut tried, mut outcome) = (operands.map(|row| *row), [0; 32]);
    // No pattern makes `x == 42` true, so a comparison is also tried with its sides made equal.
    let trials = PATTERNS.len() + usize::from(role == Role::Compares);
    for trial in 0..trials {
        for (index, row) in tried.iter_mut().enumerate() {
            for lane in lanes::each(lanes) {
                // Each operand has another pattern, or `x - y` would never change.
                let mut filler = PATTERNS[(trial + index) % PATTERNS.len()];
                if trial == PATTERNS.len() {
                    filler = operands[index ^ 1][lane];
                }
                let bits = undefined[index][lane];
                row[lane] = row[lane] & !bits | filler & bits;
            }
        }
        compute.run(&mut outcome, tried.each_ref(), lanes);
        for lane in lanes::each(lanes) {
            changed[lane] |= outcome[lane] ^ result[lane];
        }
    }
    changed
}

fn undefined_result(role: Role, changed: u64, values: [u64; 4], taints: Taints) -> Option<Taint> {
    let undefined = taints.map(|taint| taint.filter(|taint| !taint.is_defined()));
    // A row of arguments is filled piece by piece, so its own emptiness is the last thing to blame.
    let is_set = |taint: &&Taint| taint.origin.cause != Cause::Unset || taint.is_computed;
    let first = undefined.iter().flatten().find(is_set).or(undefined.iter().flatten().next());
    let first = *first?;
    Some(match role {
        Role::Moves => Taint { bits: changed, ..first },
        Role::Selects => match undefined[2] {
            Some(condition) if condition.bits & 1 != 0 => Taint::whole(condition.origin),
            _ => undefined[usize::from(values[2] & 1 == 0)]?,
        },
        Role::Floats(floats) if floats.to.is_half() => {
            let halves = [0xffff, 0xffff_0000].into_iter().filter(|half| changed & half != 0);
            Taint { bits: halves.sum(), ..Taint::whole(first.origin) }
        }
        Role::Compares | Role::Floats(..) => Taint::whole(first.origin),
        // Compilers also set bit fields by adding, so only the bits that changed count.
        Role::Computes | Role::Divides(_) => Taint { bits: changed, ..Taint::whole(first.origin) },
    })
}

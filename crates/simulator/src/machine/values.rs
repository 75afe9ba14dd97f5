//! Instructions that only give a register its value.

use super::warp::{Path, Warp};
use super::{MARK_COST, Machine};
use crate::alu::{Compute, Role};
use crate::lanes::{self, Row};
use crate::memory::address;
use crate::program::{Input, Register, Special};

impl Machine<'_, '_> {
    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "they are the instruction's fields")]
    pub(super) fn compute(
        &mut self,
        warp: &mut Warp,
        path: &Path,
        active: u32,
        to: Register,
        from: &[Input; 4],
        compute: &Compute,
        role: Role,
    ) {
        let (constants, frame) = (&self.job.instance.constants[..], path.frame);
        let marked = |index: usize| warp.marked(frame, from[index]);
        let marked = (marked(0) | marked(1) | marked(2) | marked(3)) & active;
        // A whole warp's result can usually go straight to its register.
        let is_direct = active == lanes::ALL && !from.contains(&Input::Register(to));
        let (result, operands) = if is_direct {
            warp.borrow(constants, frame, to, from)
        } else {
            let read = |index: usize| warp.read(constants, frame, from[index]);
            (&mut self.scratch, [read(0), read(1), read(2), read(3)])
        };
        compute.run(result, operands, active);
        if let Compute::Scalar(_) = compute {
            self.spent += u64::from(active.count_ones() - 1);
        }
        let suspects = marked
            | match role {
                Role::Divides(ty) => {
                    lanes::filter(active, |lane| operands[1][lane] & ty.mask() == 0)
                }
                Role::Floats(floats) if self.seeks_nan && floats.to.may_be_non_finite(result) => {
                    lanes::filter(active, |lane| {
                        floats.to.is_nan(result[lane])
                            || self.seeks_overflow
                                && floats.overflows(operands.map(|row| row[lane]), result[lane])
                    })
                }
                _ => 0,
            };
        if suspects != 0 {
            self.scratch = *result;
            self.spent += MARK_COST * u64::from(suspects.count_ones());
            let taints = self.taints_of_result(warp, path, suspects, from, compute, role);
            warp.write(frame, to, &self.scratch, active);
            for (lane, taint) in taints {
                warp.marks.set(frame.row(to), lane, taint);
            }
        } else if is_direct {
            warp.marks.clear(frame.row(to), active);
        } else {
            warp.write(frame, to, &self.scratch, active);
        }
    }

    pub(super) fn read_special(
        &mut self,
        which: Special,
        warp: &mut Warp,
        path: &Path,
        to: Register,
        active: u32,
    ) {
        let (launch, frame) = (&self.job.launch, path.frame);
        let value = match which {
            Special::Thread(axis) => {
                return warp.write(frame, to, &self.thread_indices[warp.index][axis], active);
            }
            Special::Lane => {
                return warp.write(frame, to, &std::array::from_fn(|lane| lane as u64), active);
            }
            Special::LaneMask(included) => {
                return warp.write(frame, to, &lane_masks(included), active);
            }
            Special::BlockSize(axis) => launch.block[axis].into(),
            Special::Block(axis) => self.block_index[axis].into(),
            Special::GridSize(axis) => launch.grid[axis].into(),
            Special::Warp => warp.index as u64,
            Special::ActiveMask => active.into(),
            Special::Multiprocessor => {
                (self.first_thread / launch.block_threads() % crate::card::MULTIPROCESSORS).into()
            }
            Special::DynamicSharedBytes => launch.shared_bytes.into(),
            Special::Clock => self.spent,
            Special::Local(offset) => address::of_local(path.callers.len(), None) + offset as u64,
            Special::Alias(_) => address::of_shared(0),
            Special::LocalArray(array) => address::of_local(path.callers.len(), Some(array)),
        };
        warp.fill(frame, to, value, active);
    }
}

/// For each lane, those below, at and above it, each included or not.
fn lane_masks(included: [bool; 3]) -> Row {
    std::array::from_fn(|lane| {
        let parts = [(1 << lane) - 1, 1 << lane, u64::MAX << lane << 1];
        parts
            .into_iter()
            .zip(included)
            .filter_map(|(part, included)| included.then_some(part))
            .sum()
    })
}

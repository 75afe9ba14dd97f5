//! What is wrong with an answer whose values are right.

use first_kernel_sim::{AccessKind, Target, WarpAccess};
use first_kernel_views::counted;

use super::limits::Limit;
use super::run::Run;
use super::verdict::{Failure, Reason};
use crate::buffer::Blueprint;

const SECTOR_BYTES: usize = first_kernel_sim::SECTOR_BYTES as usize;
/// In a shorter array, the last element or two are most of it.
const FEWEST_TO_SHARE: usize = 10;
/// In a case with fewer bytes, the edges are most of the cost.
pub const FEWEST_TO_COST: usize = 8000;

/// Each `index` is an argument's.
impl Run<'_> {
    /// Threads that store the same value spoil no result, but they have not shared out the work.
    pub fn repeated_work(&self, index: usize) -> Option<Failure> {
        let Blueprint { len, ref layout, .. } = self.blueprint(index)?.clone();
        if !self.task.limits.no_repeated_work || len < FEWEST_TO_SHARE {
            return None;
        }
        let mut owners = vec![None; len];
        let mut is_repeated = vec![false; len];
        let mut line = None;
        for access in &self.outcome.trace.accesses {
            if access.target != Target::Argument(index) || access.kind == AccessKind::Read {
                continue;
            }
            for lane in &access.lanes {
                let first = lane.offset as usize / layout.bytes;
                for element in first..first + access.bytes / layout.bytes {
                    if *owners[element].get_or_insert(lane.thread) != lane.thread {
                        is_repeated[element] = true;
                        line = line.or(access.line);
                    }
                }
            }
        }
        let repeated = is_repeated.iter().filter(|is_repeated| **is_repeated).count();
        // A few are no fault: spare threads may be clamped to the last element.
        if repeated <= len / 2 {
            return None;
        }
        let title = format!(
            "the answer is right, but {repeated} of the {len} elements of `{}` are written by more than one thread",
            self.case.step().signature.parameters[index].name
        );
        let note = "the threads repeat each other's work. Give each element to one of them";
        Some(self.failure(Reason::Race, &title, line, note, index))
    }

    pub fn scattered_access(&self) -> Option<Failure> {
        let spare = self.task.limits.spare_sectors?;
        let needed =
            |access: &WarpAccess| (access.lanes.len() * access.bytes).div_ceil(SECTOR_BYTES);
        let global = || {
            self.outcome.trace.accesses.iter().filter_map(|access| match access.target {
                Target::Argument(index) => Some((index, access)),
                _ => None,
            })
        };
        if let Some((index, access)) =
            global().find(|(_, access)| access.sectors > needed(access) + spare)
        {
            let title = format!(
                "the answer is right, but one warp's access to `{}` touches {} sectors",
                self.case.step().signature.parameters[index].name,
                access.sectors
            );
            let (first, size) = (access.lanes.iter().take(4), self.blueprint(index)?.layout.bytes);
            let first = first.map(|lane| (lane.offset / size as i64).to_string());
            let note = format!(
                "its threads take elements {} and so on. Contiguous elements would need only {}",
                first.collect::<Vec<_>>().join(", "),
                counted(needed(access), "sector")
            );
            let failure = self.failure(Reason::AccessPattern, &title, access.line, &note, index);
            // With a sector for each thread, they are too far apart to share a picture.
            let picture = failure.picture.filter(|_| access.sectors < access.lanes.len());
            return Some(Failure { picture, ..failure });
        }
        // Threads that take turns scatter nothing within one access, and waste each sector all the same.
        let (used, fetched) = global().fold((0, 0), |(used, fetched), (_, a)| {
            (used + a.lanes.len() * a.bytes, fetched + a.sectors * SECTOR_BYTES)
        });
        let (index, access) = global().max_by_key(|(_, access)| {
            access.sectors * SECTOR_BYTES / (access.lanes.len() * access.bytes)
        })?;
        let is_wasteful = fetched > 3 * used
            && self.case.step().launch.block[0] >= 32
            && self.case.weight().0 >= FEWEST_TO_COST;
        let title = format!(
            "the answer is right, but the kernel uses only {}% of the sectors that it touches",
            100 * used / fetched
        );
        is_wasteful.then(|| {
            self.failure(
                Reason::AccessPattern,
                &title,
                access.line,
                "let all the threads of a warp work at once",
                index,
            )
        })
    }

    pub fn waste(&self, is_largest: bool) -> Option<Failure> {
        let profile = self.outcome.profile.as_ref()?;
        // A limit on instructions is set for the largest block, where wasted work shows most.
        let applies = |limit: &&Limit| is_largest || !matches!(limit, Limit::Instructions(_));
        let excess = self
            .task
            .limits
            .on_the_profile()
            .iter()
            .filter(applies)
            .find_map(|limit| limit.excess(profile))?;
        let title = format!("the answer is right, but {}", excess.what);
        Some(self.at_line(excess.reason, &title, excess.line, excess.note))
    }
}

//! What an exercise may ask of a right answer's profile.

use first_kernel_sim::{Counts, Profile, SECTOR_BYTES};
use first_kernel_views::{counted, rounded};
use serde::Deserialize;

use crate::judge::verdict::Reason;

/// The table `[limits]` of an exercise's cases.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// A warp's access may touch this many more sectors than its bytes need.
    pub spare_sectors: Option<usize>,
    /// An answer fails if most elements are written by several threads, even with one value.
    pub no_repeated_work: bool,
    pub no_bank_conflicts: bool,
    pub no_local_memory: bool,
    pub no_doubles: bool,
    /// The most times that a byte of global memory may be fetched, on average.
    pub fetches: Option<f64>,
    /// The fewest lanes that may take part in an instruction, on average.
    pub active_lanes: Option<f64>,
    /// The most instructions that a thread may run, on average.
    pub instructions: Option<u64>,
}

impl Limits {
    pub fn on_the_profile(&self) -> Vec<Limit> {
        let limits = [
            self.no_bank_conflicts.then_some(Limit::NoBankConflicts),
            self.no_local_memory.then_some(Limit::NoLocalMemory),
            self.no_doubles.then_some(Limit::NoDoubles),
            self.fetches.map(Limit::Fetches),
            self.active_lanes.map(Limit::ActiveLanes),
            self.instructions.map(Limit::Instructions),
        ];
        limits.into_iter().flatten().collect()
    }
}

#[derive(Clone, Copy)]
pub enum Limit {
    NoBankConflicts,
    NoLocalMemory,
    NoDoubles,
    ActiveLanes(f64),
    Fetches(f64),
    Instructions(u64),
}

/// How an answer passed a limit.
pub struct Excess {
    pub reason: Reason,
    /// Follows "the answer is right, but".
    pub what: String,
    pub line: Option<u32>,
    pub note: &'static str,
}

impl Limit {
    pub fn excess(self, profile: &Profile) -> Option<Excess> {
        let total = profile.total();
        let worst_line = |amount: fn(&Counts) -> u64| {
            let numbered = profile.lines.iter().filter(|line| line.number.is_some());
            let worst = numbered.max_by_key(|line| amount(&line.counts))?;
            worst.number.filter(|_| amount(&worst.counts) > 0)
        };
        match self {
            Self::NoBankConflicts => (total.conflicts() > 0).then(|| Excess {
                reason: Reason::AccessPattern,
                what: format!("it has {}", counted(total.conflicts(), "bank conflict")),
                line: worst_line(Counts::conflicts),
                note: "words that are a multiple of 32 apart lie in one bank",
            }),
            Self::NoLocalMemory => (total.local_load_bytes > 0).then(|| Excess {
                reason: Reason::Waste,
                what: format!(
                    "it loads {} from local memory",
                    counted(total.local_load_bytes, "byte")
                ),
                line: worst_line(|counts| counts.local_load_bytes),
                note: "an array stays in registers only if the compiler knows every index",
            }),
            Self::NoDoubles => (total.f64_operations > 0).then(|| Excess {
                reason: Reason::Waste,
                what: format!(
                    "it does {} on `double`s",
                    counted(total.f64_operations, "operation")
                ),
                line: worst_line(|counts| counts.f64_operations),
                note: "a constant such as `0.1` is a `double`, and `0.1f` is a `float`",
            }),
            Self::ActiveLanes(fewest) => (total.mean_active_lanes() < fewest).then(|| Excess {
                reason: Reason::Waste,
                what: format!(
                    "on average only {:.1} of a warp's 32 lanes are active, and {fewest} are needed",
                    total.mean_active_lanes()
                ),
                line: worst_line(|counts| counts.idle_lanes),
                note: "while some threads of a warp take a branch, the others wait",
            }),
            Self::Instructions(most) => {
                let each = total.active_lanes / profile.threads;
                (each > most).then(|| Excess {
                    reason: Reason::Waste,
                    what: format!("a thread runs {each} instructions on average, and {most} are allowed"),
                    line: worst_line(|counts| counts.active_lanes),
                    note: "the threads compute values that are thrown away, or that others compute too",
                })
            }
            Self::Fetches(most) => {
                let fetched = (total.global_load_sectors * SECTOR_BYTES) as f64;
                let times = fetched / profile.distinct_bytes_read as f64;
                (times > most).then(|| Excess {
                    reason: Reason::AccessPattern,
                    what: format!(
                        "it fetches each byte of its input {} times, and {most} are allowed",
                        rounded(times)
                    ),
                    line: worst_line(|counts| counts.global_load_sectors),
                    note: "load an element once for the block, and share it through shared memory",
                })
            }
        }
    }
}

//! Which lines are costly, and what to change. A cost is named only if it is a large part of the
//! kernel's, and a cure only if its cause was seen.

use serde::Serialize;

use crate::counts::{Counts, ratio};
use crate::evidence::Spacing;
use crate::profile::{LineProfile, Profile, SECTOR_BYTES};
use crate::words::{commas, counted};

/// A line's waste must be this part of the kernel's total of that kind.
const WORTH_A_WORD: f64 = 0.1;
/// A misaligned run of `float`s takes 1.25 times the ideal, and costs next to nothing.
const WASTEFUL_SECTORS: f64 = 1.5;
/// The part of all lanes' turns that one branch must waste.
const IDLE_SHARE: f64 = 0.25;
/// A shorter queue at one address is not worth a word.
const LONG_QUEUE: u64 = 128;
/// A shorter step through shared memory is more likely a stride than a row of a tile.
const SHORTEST_ROW_BYTES: u64 = 32;
const BANK_BYTES: u64 = 4;

/// A way to waste a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cost {
    /// Loads that touch far more sectors than their bytes need.
    UncoalescedLoads,
    /// Stores that do.
    UncoalescedStores,
    /// Lanes that queue at a bank of shared memory.
    BankConflicts,
    /// Lanes that wait while others take another way.
    Divergence,
    /// An array or a struct that is not in registers.
    LocalMemory,
    /// Atomics that queue at one address.
    ContendedAtomics,
    /// `double` arithmetic between `float`s.
    StrayDouble,
    /// Blocks that leave much of a warp empty.
    PartialWarps,
    /// Loads of bytes that the thread or its block has loaded before.
    RepeatedReads,
    /// Much work in so few blocks that most of a card's SMs have none.
    FewBlocks,
}

/// One cost, and what to change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// Which it is.
    pub cost: Cost,
    /// An index into [`Profile::lines`], or `None` if the launch is to blame.
    pub line: Option<usize>,
    /// What was seen, and the cure.
    pub help: String,
}

impl Profile {
    /// The costs that are worth a change, in the order of the source. A good kernel has none.
    pub fn advice(&self) -> Vec<Advice> {
        let adviser = Adviser { profile: self, total: self.total() };
        let mut all = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let helps = [
                (Cost::UncoalescedLoads, adviser.loads(line)),
                (Cost::UncoalescedStores, adviser.stores(line)),
                (Cost::BankConflicts, adviser.banks(line)),
                (Cost::Divergence, adviser.divergence(line)),
                (Cost::LocalMemory, adviser.local_memory(line)),
                (Cost::ContendedAtomics, adviser.atomics(line)),
                (Cost::StrayDouble, adviser.double(line)),
            ];
            for (cost, help) in helps {
                all.extend(help.map(|help| Advice { cost, line: Some(index), help }));
            }
        }
        let cost = Cost::PartialWarps;
        all.extend(adviser.partial_warps().map(|help| Advice { cost, line: None, help }));
        all.extend(self.repeated_reads().map(|help| Advice {
            cost: Cost::RepeatedReads,
            line: None,
            help,
        }));
        all.extend(self.few_blocks().map(|help| Advice {
            cost: Cost::FewBlocks,
            line: None,
            help,
        }));
        all
    }
}

struct Adviser<'a> {
    profile: &'a Profile,
    total: Counts,
}

/// A line's global loads, or its stores.
struct Traffic {
    verb: &'static str,
    sectors: u64,
    ideal: u64,
    spacing: Spacing,
    /// The kernel moves as much the other way, and wastes nothing there.
    has_coalesced_twin: bool,
}

impl Adviser<'_> {
    fn loads(&self, line: &LineProfile) -> Option<String> {
        let ideal = line.counts.global_load_ideal_sectors;
        let stores = [self.total.global_store_sectors, self.total.global_store_ideal_sectors];
        let traffic = Traffic {
            verb: "load",
            sectors: line.counts.global_load_sectors,
            ideal,
            spacing: line.evidence.global_loads,
            has_coalesced_twin: is_coalesced_twin(stores, ideal),
        };
        self.coalescing(line, &traffic)
    }

    fn stores(&self, line: &LineProfile) -> Option<String> {
        let ideal = line.counts.global_store_ideal_sectors;
        let loads = [self.total.global_load_sectors, self.total.global_load_ideal_sectors];
        let traffic = Traffic {
            verb: "store",
            sectors: line.counts.global_store_sectors,
            ideal,
            spacing: line.evidence.global_stores,
            has_coalesced_twin: is_coalesced_twin(loads, ideal),
        };
        self.coalescing(line, &traffic)
    }

    fn coalescing(&self, line: &LineProfile, traffic: &Traffic) -> Option<String> {
        let Traffic { verb, sectors, ideal, spacing, has_coalesced_twin } = *traffic;
        let share = ratio(sectors - ideal, self.total.sectors());
        if ratio(sectors, ideal) <= WASTEFUL_SECTORS || share < WORTH_A_WORD {
            return None;
        }
        // Neighbouring words are coalesced, even if the compiler moves them a byte at a time.
        if matches!(spacing, Spacing::Even(bytes) if bytes <= BANK_BYTES)
            && !line.evidence.leaves_gaps
            && is_rust(line)
        {
            return None;
        }
        let (Spacing::Even(bytes) | Spacing::Changing(bytes)) = spacing else {
            return (spacing == Spacing::Scattered).then(|| {
                format!(
                    "a warp's threads {verb} at scattered addresses. If you can, order the work \
                     or the data so that neighbouring threads want neighbouring elements"
                )
            });
        };
        let (thread_x, vector) = match is_rust(line) {
            true => ("`thread_idx().x`", "a `#[repr(C, align(16))]` struct"),
            false => ("`threadIdx.x`", "a `float4`"),
        };
        let cure = if line.evidence.leaves_gaps {
            "the kernel never uses most of the bytes in between. Store the elements that it \
             needs contiguously, in an array of their own"
                .into()
        } else if bytes <= SECTOR_BYTES {
            format!(
                "give neighbouring threads neighbouring elements, with an array for each field \
                 if these are structs. Or move each thread's bytes at once, as {vector} does"
            )
        } else if has_coalesced_twin {
            format!(
                "change the index so that {thread_x} moves along a row. If the load and the \
                 store need different orders, pass the data through a tile in shared memory"
            )
        } else {
            format!(
                "change the index, or the order of the data, so that {thread_x} picks the next \
             element in memory"
            )
        };
        Some(format!("neighbouring threads {verb} {} bytes apart; {cure}", commas(bytes)))
    }

    fn banks(&self, line: &LineProfile) -> Option<String> {
        let requests = |counts: &Counts| counts.shared_load_requests + counts.shared_store_requests;
        let conflicts = line.counts.conflicts();
        let share = ratio(conflicts, requests(&self.total) + self.total.conflicts());
        if ratio(conflicts, requests(&line.counts)) < 0.5 || share < WORTH_A_WORD {
            return None;
        }
        // Swapping the indices would only move the queue to an access that has none now.
        let has_clear_access = self.profile.lines.iter().any(|other| {
            let counts = &other.counts;
            counts.shared_load_requests > 0 && counts.shared_load_conflicts == 0
                || counts.shared_store_requests > 0 && counts.shared_store_conflicts == 0
        });
        let or_swap = if has_clear_access { "" } else { ", or swap the indices" };
        Some(match line.evidence.shared {
            Spacing::Even(bytes) if is_a_row_to_pad(bytes) => format!(
                "neighbouring threads are {} bytes apart in shared memory, which causes bank \
                 conflicts. Make each row of the array one element longer{or_swap}",
                commas(bytes)
            ),
            Spacing::Even(_) | Spacing::Changing(_) => {
                "neighbouring threads skip elements of shared memory, which causes bank \
                 conflicts. Give them neighbouring elements"
                    .into()
            }
            Spacing::Scattered | Spacing::Unseen => {
                "threads access different words in the same bank of shared memory. If you can, \
                 lay the array out so that a warp's words fall in different banks"
                    .into()
            }
        })
    }

    fn divergence(&self, line: &LineProfile) -> Option<String> {
        let idle = line.counts.idle_lanes;
        if ratio(idle, 32 * self.total.instructions) < IDLE_SHARE || only_swaps(line) {
            return None;
        }
        // A guard at an edge, or one lane that acts for its warp, is neither of these.
        let has_two_arms = (0.1..0.9).contains(&ratio(line.evidence.idle_after_taking, idle));
        let is_everywhere = ratio(line.evidence.interleaved_branches, self.profile.warps) >= 0.75;
        if !has_two_arms && !is_everywhere {
            return None;
        }
        let is_loop = words(&line.text).any(|word| ["for", "while", "break"].contains(&word));
        Some(if is_loop {
            "a warp stays in this loop until its last thread leaves. If you can, give \
             neighbouring threads work of about the same length"
                .into()
        } else {
            "threads of one warp diverge here, so some wait while the others work. If you can, \
             group the work so that all 32 threads of a warp take the same branch"
                .into()
        })
    }

    /// Only the busiest line is blamed, since one array is behind them all.
    fn local_memory(&self, line: &LineProfile) -> Option<String> {
        let lines = &self.profile.lines;
        // `printf` passes its arguments there, but only by storing.
        let loading = lines.iter().filter(|line| line.evidence.own_local_loads > 0);
        let busiest = loading.max_by_key(|line| line.counts.local_requests)?;
        let share = ratio(self.total.local_requests, self.total.instructions);
        (std::ptr::eq(line, busiest) && share >= 0.02).then(|| {
            "an array that is indexed by a variable cannot stay in registers. It goes to local \
             memory, which is as slow as global memory. Use only indices that the compiler knows, \
             as in a loop of fixed length. Or move the array to shared memory"
                .into()
        })
    }

    fn atomics(&self, line: &LineProfile) -> Option<String> {
        let queue = line.counts.atomics_on_one_address;
        let is_long = queue >= LONG_QUEUE && queue > 4 * self.profile.blocks;
        let is_uncombined = line.counts.global_atomics > 2 * self.profile.warps;
        // Where swaps queue just as long, this atomic is probably part of their lock.
        let is_in_a_lock = self
            .profile
            .lines
            .iter()
            .filter(|other| only_swaps(other))
            .any(|swaps| 2 * swaps.counts.atomics_on_one_address > queue);
        (is_long && is_uncombined && !is_in_a_lock && line.evidence.can_combine_atomics).then(
            || {
                format!(
                    "{} update one address, one after another. Combine a block's values in shared \
                 memory first, and make one atomic for each block",
                    counted(queue, "atomic")
                )
            },
        )
    }

    fn double(&self, line: &LineProfile) -> Option<String> {
        let evidence = &line.evidence;
        let is_between_floats = evidence.widens_a_float && evidence.narrows_a_double;
        let share = ratio(line.counts.f64_operations, self.total.operations());
        // Most cards take 32 to 64 times as long over one, so a few are enough.
        if !is_between_floats || share < 0.01 || words(&line.text).any(|word| word == "double") {
            return None;
        }
        // Rust gives a constant the type of its neighbour, so an `f64` there was asked for.
        if is_rust(line) {
            return None;
        }
        let constant = words(&line.text).find(|word| is_double_constant(word))?;
        let cure = match constant.starts_with("M_") {
            true => format!("(float){constant}"),
            false => format!("{constant}f"),
        };
        Some(format!(
            "`{constant}` is a `double`, so the line's `float`s are converted to `double`s and \
             back. Write `{cure}`, and do the same for the line's other constants"
        ))
    }

    fn partial_warps(&self) -> Option<String> {
        let Profile { launches, blocks, warps, threads, .. } = *self.profile;
        (blocks > launches && ratio(threads, 32 * warps) < 1.0 - IDLE_SHARE).then(|| {
            format!(
                "a block of {} leaves lanes of its last warp unused. Use a multiple of 32",
                counted(threads / blocks, "thread")
            )
        })
    }
}

fn is_rust(line: &LineProfile) -> bool {
    line.file.ends_with(".rs")
}

/// A row of an odd number of words already spreads a column over every bank.
fn is_a_row_to_pad(bytes: u64) -> bool {
    bytes >= SHORTEST_ROW_BYTES && bytes.is_multiple_of(2 * BANK_BYTES)
}

/// As a thread does while it waits for a lock.
fn only_swaps(line: &LineProfile) -> bool {
    line.counts.global_atomics > 0 && !line.evidence.can_combine_atomics
}

fn is_coalesced_twin([sectors, ideal]: [u64; 2], ideal_of_line: u64) -> bool {
    ratio(sectors, ideal) <= WASTEFUL_SECTORS && (0.5..=2.0).contains(&ratio(ideal, ideal_of_line))
}

/// The names and numbers before any comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split("//").next().unwrap_or_default();
    code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.')
}

fn is_double_constant(word: &str) -> bool {
    let is_number = word.contains('.') && word.parse::<f64>().is_ok();
    is_number || ["M_PI", "M_E", "M_SQRT2"].contains(&word)
}

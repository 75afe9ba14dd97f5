//! What the checks saw: the first instance of each problem, and how many threads had it.

use std::collections::BTreeMap;

use super::{AccessKind, Cause, Origin, Region, Use};
use crate::help::Help;
use crate::lanes;
use crate::launch::Launch;
use crate::program::{Pc, Rule};

/// A kernel that is wrong in more ways than this gains nothing from a longer list.
const MAX_ENTRIES: usize = 1024;
/// No picture shows more.
const MAX_WARPS: usize = 1 << 13;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    BeforeStart,
    PastEnd,
    Misaligned,
    Freed,
    WildPointer,
    ReadOnly,
    WriteOutsideView,
    Undefined(Cause),
    Broken(Rule),
    Race,
    /// Blocks store the same values to the same elements, for want of a block's index.
    ForgottenBlock,
    /// Several threads pass a test and set, and each then acts as the winner.
    SeveralWinners,
    /// A value in one `extern __shared__` array is overwritten through another.
    Overwritten,
    Assert,
    Trap,
    // The rest are warnings, and so are a NaN and an overflow.
    ReadOutsideView,
    /// Threads store one value to one place.
    SameValue,
    /// Blocks store one constant to one place. That counts only if it shows a forgotten index.
    SameConstant,
    /// Threads test a value while others, having tested it too, change it.
    TestedValue,
    SkippedBarrier,
    PrintFormat,
    UnfilledConstant,
}

impl Problem {
    pub fn is_warning(self) -> bool {
        use Problem::*;
        matches!(
            self,
            ReadOutsideView
                | SameValue
                | TestedValue
                | SkippedBarrier
                | PrintFormat
                | SameConstant
                | UnfilledConstant
                | Undefined(Cause::NotANumber | Cause::Overflow)
        )
    }

    pub fn is_race(self) -> bool {
        use Problem::*;
        matches!(self, Race | ForgottenBlock | SeveralWinners | SameValue | TestedValue)
    }
}

/// One thread's access.
#[derive(Clone, Copy)]
pub struct Touch {
    pub site: Pc,
    pub thread: u32,
    pub kind: AccessKind,
    pub region: Region,
    pub offset: i64,
    pub element: usize,
    pub width: usize,
    pub len: usize,
}

impl Touch {
    /// For what a thread does that is no access.
    pub fn at(site: Pc, thread: u32) -> Self {
        let (kind, region) = (AccessKind::Read, Region::Nowhere);
        Self { site, thread, kind, region, offset: 0, element: 1, width: 1, len: 0 }
    }
}

/// Where some threads of a block stand, and the first of them.
#[derive(Clone, Copy)]
pub struct Position {
    pub site: Pc,
    pub thread: u32,
    pub threads: u32,
}

/// Why a launch could not go on.
pub enum Halt {
    /// The block has spent its budget, and has been seen to come back to the same state.
    Endless(Vec<Position>),
    /// The same, while it polls global memory that a block which has not run may write.
    WaitsForLaterBlock(Vec<Position>),
    StillRunning(Vec<Position>),
    Deadlock(Vec<Position>),
    NotInMask(Position, u32),
    StackOverflow(Position, usize),
    BadJump(Position),
    NotSimulated(Position, String),
}

pub struct Entry {
    pub problem: Problem,
    pub touch: Touch,
    /// In a race, the access that the simulator happened to run first. For an undefined value,
    /// where it came from. For a skipped barrier, the branch that leads round it.
    pub earlier: Option<Touch>,
    pub undefined: Option<(Origin, Use)>,
    /// Those of a check that failed.
    pub operands: Option<[i64; 2]>,
    /// An assertion's condition, or what is wrong with a format.
    pub message: String,
    /// For a `printf` format, whose fault only the machine can tell.
    pub help: Option<Help>,
    pub threads: u64,
    /// For each warp's first thread, the lanes that had it. Only a picture needs these.
    warps: BTreeMap<u32, u32>,
    counted: Counted,
}

/// The threads already counted, in the one block where more can still come.
#[derive(Default)]
struct Counted {
    block: u32,
    warps: [u32; 32],
}

impl Counted {
    /// Returns those of `lanes` that are new.
    fn insert(&mut self, block: u32, warp: u32, lanes: u32) -> u32 {
        if self.block != block {
            *self = Self { block, ..Self::default() };
        }
        let known = &mut self.warps[warp as usize];
        let new = lanes & !*known;
        *known |= lanes;
        new
    }
}

impl Entry {
    pub fn with_problem(self, problem: Problem) -> Self {
        Self { problem, ..self }
    }

    /// The threads that had this problem, as far as they were kept.
    pub fn culprits(&self) -> impl Iterator<Item = u32> {
        let threads_of = |(&first, &mask)| lanes::each(mask).map(move |lane| first + lane as u32);
        self.warps.iter().flat_map(threads_of)
    }
}

type Key = (Problem, Pc, Option<Pc>, Region);

pub struct Log {
    pub entries: Vec<Entry>,
    pub halt: Option<Halt>,
    index: BTreeMap<Key, usize>,
    latest: Option<(Key, usize)>,
    /// How many threads race in each access. One access has an entry for each that it races with.
    racers: BTreeMap<(Pc, Region), (u64, Counted)>,
    block_threads: u32,
    keeps_threads: bool,
    has_aborted: bool,
}

impl Log {
    pub fn new(launch: &Launch) -> Self {
        Self {
            entries: Vec::new(),
            halt: None,
            index: BTreeMap::new(),
            latest: None,
            racers: BTreeMap::new(),
            block_threads: launch.block_threads(),
            keeps_threads: launch.trace_limit > 0,
            has_aborted: false,
        }
    }

    /// `touch` is that of the first of `lanes`.
    pub fn add(
        &mut self,
        problem: Problem,
        touch: Touch,
        earlier: Option<Touch>,
        lanes: u32,
    ) -> Option<&mut Entry> {
        let key = (
            problem,
            touch.site,
            earlier.map(|earlier| earlier.site),
            earlier.unwrap_or(touch).region,
        );
        let known = self.latest.filter(|latest| latest.0 == key).map(|latest| latest.1);
        let index = match known.or_else(|| self.index.get(&key).copied()) {
            Some(index) => index,
            // Warnings must leave room for errors.
            None if self.entries.len() >= MAX_ENTRIES / 2 && problem.is_warning() => return None,
            None if self.entries.len() == MAX_ENTRIES => return None,
            None => {
                self.index.insert(key, self.entries.len());
                self.entries.push(Entry {
                    problem,
                    touch,
                    earlier,
                    undefined: None,
                    operands: None,
                    message: String::new(),
                    help: None,
                    threads: 0,
                    warps: BTreeMap::new(),
                    counted: Counted::default(),
                });
                self.entries.len() - 1
            }
        };
        self.latest = Some((key, index));
        let entry = &mut self.entries[index];
        let first_in_warp = touch.thread - lanes::first(lanes) as u32;
        let (block, warp) =
            (first_in_warp / self.block_threads, first_in_warp % self.block_threads / 32);
        let new = entry.counted.insert(block, warp, lanes);
        entry.threads += u64::from(new.count_ones());
        if self.keeps_threads && new != 0 && entry.warps.len() < MAX_WARPS {
            *entry.warps.entry(first_in_warp).or_default() |= lanes;
        }
        if problem == Problem::Race && new != 0 {
            let (threads, counted) = self.racers.entry((touch.site, touch.region)).or_default();
            *threads += u64::from(counted.insert(block, warp, new).count_ones());
        }
        Some(entry)
    }

    /// A race counts every thread whose access raced, whether with a read or with a write.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        let mut entries = std::mem::take(&mut self.entries);
        for entry in entries.iter_mut().filter(|entry| entry.problem == Problem::Race) {
            entry.threads = self.racers[&(entry.touch.site, entry.touch.region)].0;
        }
        entries
    }

    /// `user` is the first of `lanes`, which use a value from `origin`.
    pub fn add_use(&mut self, origin: Origin, how: Use, user: Touch, lanes: u32) {
        // Threads that were stopped leave values missing, through no fault of those that remain.
        if self.has_aborted && !self.is_known(origin) {
            return;
        }
        if let Some(entry) =
            self.add(Problem::Undefined(origin.cause), user, Some(origin.touch), lanes)
        {
            entry.undefined.get_or_insert((origin, how));
        }
    }

    fn is_known(&self, origin: Origin) -> bool {
        let mut known = self.entries.iter().filter_map(|entry| entry.undefined);
        known.any(|(other, _)| other.touch.site == origin.touch.site)
    }

    pub fn add_message(
        &mut self,
        problem: Problem,
        at: Position,
        lanes: u32,
        message: String,
        help: Option<Help>,
    ) {
        if let Some(entry) = self.add(problem, Touch::at(at.site, at.thread), None, lanes) {
            (entry.message, entry.help) = (message, help);
        }
    }

    /// After a failed assertion, say: the block runs out, and no further block starts.
    pub fn abort(&mut self) {
        self.has_aborted = true;
    }

    pub fn has_a_bad_address(&self) -> bool {
        use Problem::{BeforeStart, Freed, PastEnd, WildPointer};
        self.entries
            .iter()
            .any(|it| matches!(it.problem, BeforeStart | PastEnd | Freed | WildPointer))
    }

    pub fn has_aborted(&self) -> bool {
        self.has_aborted
    }
}

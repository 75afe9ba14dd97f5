//! A launch's shape and limits.

use std::fmt;

use crate::signature::Kernel;
use crate::{Caller, Error, card};

/// The instructions that one block may run before the simulator stops it.
pub const DEFAULT_BUDGET: u64 = 300_000_000;

/// How many threads to start, and how long to let them run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// Blocks along x, y and z.
    pub grid: [u32; 3],
    /// Threads of a block along x, y and z.
    pub block: [u32; 3],
    /// The size of the `extern __shared__` array.
    pub shared_bytes: u32,
    /// The most shared memory that a block may have in all: 48 KiB, unless a card has granted more.
    pub shared_limit: u32,
    /// The instructions that one block may run; see [`DEFAULT_BUDGET`].
    pub budget: u64,
    /// The instructions that all blocks together may run.
    pub(crate) total_budget: u64,
    /// How many warp-wide accesses to keep in the [`Trace`](crate::Trace). 0 keeps none.
    pub trace_limit: usize,
    /// Keeps only the accesses of the warps around these two threads, given by their numbers.
    pub trace_near: Option<[u32; 2]>,
    /// Whether a launch that takes over a second says how far it is, if standard error is a terminal.
    pub shows_progress: bool,
    /// Whether to count what each line costs, for [`Outcome::profile`](crate::Outcome::profile).
    pub profile: bool,
    /// Who launches it. Help names the means that this caller has.
    pub caller: Caller,
}

/// A thread's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thread {
    /// `blockIdx`
    pub block: [u32; 3],
    /// `threadIdx`
    pub thread: [u32; 3],
}

impl Launch {
    /// A launch with no dynamic shared memory, the default budget and no trace.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        let shared_limit = card::SHARED_PER_BLOCK as u32;
        Self {
            grid,
            block,
            shared_bytes: 0,
            shared_limit,
            budget: DEFAULT_BUDGET,
            total_budget: u64::MAX,
            trace_limit: 0,
            trace_near: None,
            shows_progress: false,
            profile: false,
            caller: Caller::Program,
        }
    }

    /// The thread with this number, counting x fastest, through each block in turn.
    pub fn thread(&self, number: u32) -> Thread {
        let per_block = self.block_threads().max(1);
        Thread {
            block: unflatten(number / per_block, self.grid),
            thread: unflatten(number % per_block, self.block),
        }
    }

    /// The number of a thread of this launch: the reverse of [`thread`](Self::thread).
    pub fn number(&self, thread: Thread) -> u32 {
        let flatten = |[x, y, z]: [u32; 3], [width, height, _]: [u32; 3]| {
            z.saturating_mul(height).saturating_add(y).saturating_mul(width).saturating_add(x)
        };
        let first = flatten(thread.block, self.grid).saturating_mul(self.block_threads());
        first.saturating_add(flatten(thread.thread, self.block))
    }

    /// Whether CUDA allows this shape for the kernel.
    ///
    /// # Errors
    /// Names the limit that it passes, and the value given.
    pub fn check(&self, kernel: &Kernel) -> Result<(), Error> {
        self.validate(kernel, (self.shared_limit as usize).min(card::SHARED_ON_ANY_CARD))
    }

    pub(crate) fn block_threads(&self) -> u32 {
        self.block.into_iter().fold(1, u32::saturating_mul)
    }

    pub(crate) fn blocks(&self) -> u64 {
        self.grid.into_iter().map(u64::from).fold(1, u64::saturating_mul)
    }

    /// Names a thread with only as many coordinates as the launch uses.
    pub fn describe(&self, number: u32) -> impl fmt::Display + use<> {
        let Thread { block, thread } = self.thread(number);
        format!(
            "thread {} of block {}",
            coordinates(thread, self.block),
            coordinates(block, self.grid)
        )
    }

    pub(crate) fn validate(&self, kernel: &Kernel, shared_limit: usize) -> Result<(), Error> {
        let refuse = |reason| Err(Error::InvalidLaunch(reason));
        let shapes = [
            ("a grid", "blocks", self.grid, card::GRID_DIMENSIONS),
            ("a block", "threads", self.block, card::BLOCK_DIMENSIONS),
        ];
        for (whole, parts, sizes, limits) in shapes {
            for ((size, limit), axis) in sizes.into_iter().zip(limits).zip(["x", "y", "z"]) {
                if size == 0 || size > limit {
                    return refuse(format!(
                        "{whole} has 1 to {limit} {parts} in {axis}, and this one has {size}"
                    ));
                }
            }
        }
        let (threads, limit) = (self.block_threads(), kernel.thread_limit());
        if threads > limit {
            let whose = if limit < card::THREADS_PER_BLOCK {
                " of this kernel (`__launch_bounds__`)"
            } else {
                ""
            };
            return refuse(format!(
                "a block{whose} has at most {limit} threads, and this one has {threads}"
            ));
        }
        let shared = kernel.shared_bytes.saturating_add(self.shared_bytes as usize);
        if shared > shared_limit {
            return refuse(format!(
                "a block has at most {shared_limit} bytes of shared memory, and this one asks for {shared}"
            ));
        }
        if self.blocks().saturating_mul(threads.into()) > card::THREADS_PER_LAUNCH {
            return Err(Error::NotSimulated(format!(
                "a launch of more than {} threads",
                card::THREADS_PER_LAUNCH
            )));
        }
        // An allocation that failed in the middle of the launch would abort the program.
        let stacks = kernel.local_bytes.next_power_of_two() * threads.next_multiple_of(32) as usize;
        if Vec::<u8>::new().try_reserve_exact(stacks + stacks / 4).is_err() {
            return Err(Error::NotSimulated(format!(
                "a block with {} MiB of local arrays, because this computer has too little free memory",
                stacks >> 20
            )));
        }
        Ok(())
    }
}

pub(crate) fn unflatten(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (x.max(1), y.max(1));
    [number % x, number / x % y, number / x / y]
}

fn coordinates([x, y, z]: [u32; 3], shape: [u32; 3]) -> String {
    match shape {
        [_, 1, 1] => x.to_string(),
        [_, _, 1] => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    }
}

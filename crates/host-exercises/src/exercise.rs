//! What the exercises in host code are given.

use std::cell::RefCell;
use std::sync::Arc;

use cudarc::driver::{CudaFunction, CudaStream};
use first_kernel_sim::Finding;
use first_kernel_sim::driver::{Call, take_journal};

/// One job for an exercise's `run` function. Its result is the output array.
#[non_exhaustive]
pub struct Job {
    /// The default stream; `stream.context()` is its context.
    pub stream: Arc<CudaStream>,
    /// Chapter 1's `vector_add(const float* a, const float* b, float* out, int n)`.
    pub kernel: CudaFunction,
    /// The first input.
    pub a: Vec<f32>,
    /// The second input, as long as the first.
    pub b: Vec<f32>,
    /// How many times to add `b`, in an exercise that says so.
    pub steps: usize,
    pub(crate) history: RefCell<History>,
}

/// What `run` did with its job.
#[derive(Default)]
pub(crate) struct History {
    pub acts: Vec<Act>,
    pub bytes_stored: usize,
    pub warnings: Vec<Finding>,
    pub was_idle_at_start: bool,
    pub was_idle_at_stop: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Act {
    Driver(Call),
    StartClock,
    StopClock,
}

impl Job {
    /// Marks where you would start a stopwatch.
    pub fn start_clock(&self) {
        let mut history = self.history.borrow_mut();
        history.was_idle_at_start = history.catch_up();
        history.acts.push(Act::StartClock);
    }

    /// Marks where you would stop it.
    pub fn stop_clock(&self) {
        let mut history = self.history.borrow_mut();
        history.was_idle_at_stop = history.catch_up();
        history.acts.push(Act::StopClock);
    }
}

impl History {
    /// Takes in the driver's latest calls, and returns whether the host has waited for all its work.
    pub fn catch_up(&mut self) -> bool {
        let journal = take_journal();
        self.acts.extend(journal.calls.into_iter().map(Act::Driver));
        self.bytes_stored += journal.bytes_stored;
        self.warnings.extend(journal.warnings);
        journal.is_idle
    }
}

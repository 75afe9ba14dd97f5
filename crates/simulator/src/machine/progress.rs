//! A line on the terminal that says how far a long launch has come.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::job::Job;
use crate::names;
use first_kernel_words::commas;

const SILENCE: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(250);
/// The clock is read once in this many instructions.
const STRIDE: u64 = 1 << 20;

pub struct Progress {
    kernel: String,
    blocks: u64,
    next_look: u64,
    next_line: Instant,
    shown: usize,
}

impl Progress {
    pub fn new(job: &Job) -> Option<Self> {
        (job.launch.shows_progress && std::io::stderr().is_terminal()).then(|| Self {
            kernel: names::short_name(&job.kernel.name),
            blocks: job.launch.blocks(),
            next_look: STRIDE,
            next_line: Instant::now() + SILENCE,
            shown: 0,
        })
    }

    pub fn update(&mut self, block: u32, spent: u64) {
        if spent < self.next_look {
            return;
        }
        self.next_look = spent + STRIDE;
        if Instant::now() < self.next_line {
            return;
        }
        self.next_line = Instant::now() + INTERVAL;
        let line = format!(
            "simulating `{}`: block {} of {}, {} million instructions",
            self.kernel,
            commas(u64::from(block) + 1),
            commas(self.blocks),
            commas(spent / 1_000_000)
        );
        self.shown = line.len();
        let _ = write!(std::io::stderr(), "\r{line}");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown > 0 {
            let _ = write!(std::io::stderr(), "\r{}\r", " ".repeat(self.shown));
        }
    }
}

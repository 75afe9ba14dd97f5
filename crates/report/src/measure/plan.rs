//! Chooses sizes that fit this machine's memory, and a minute of its time.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;
use first_kernel_lessons::lesson::{self, commas};

use super::addition;
use first_kernel_transfers::Job;

/// The book's large size: 600 MB, several times any card's cache.
const MOST: usize = 50_000_000;
/// The size of the trial run, and the least that makes a report.
const TRIAL: usize = 1_000_000;
/// The longest that one run at the largest size should take.
const LONGEST_MS: f64 = 150.0;
/// Assumed where the system does not say.
const USUAL_HOST_BYTES: usize = 2_400_000_000;

#[derive(Clone, Copy)]
pub struct Plan {
    /// The length of the largest arrays.
    pub elements: usize,
}

impl Plan {
    pub fn for_machine(ctx: &Arc<CudaContext>) -> Result<Self> {
        let host = lesson::available_host_memory().unwrap_or(USUAL_HOST_BYTES);
        let room = room(lesson::free_device_memory(ctx)?, host)?;
        let trial = addition::at_size(ctx, &Job::random(TRIAL))?;
        Ok(Self::within(room, trial.one_core.ms.max(trial.round_trip.ms)))
    }

    fn within(room: usize, trial_ms: f64) -> Self {
        let in_time = (TRIAL as f64 * LONGEST_MS / trial_ms) as usize;
        Self { elements: room.min(in_time).clamp(TRIAL, MOST) / TRIAL * TRIAL }
    }

    /// 1,000, 3,000, 10,000 and so on, and then the largest.
    pub fn sizes(self) -> Vec<usize> {
        let round = (3..8).flat_map(|power| [1, 3].map(|digit| digit * 10usize.pow(power)));
        round.filter(|n| 2 * n <= self.elements).chain([self.elements]).collect()
    }

    /// Sweeps repeat their work many times, and hold `f64`s, so they take less.
    pub fn sweep_elements(self) -> usize {
        self.elements.div_ceil(5)
    }
}

/// The elements that fit in half of what is free. The device holds three arrays,
/// and the host three ordinary ones and three pinned.
fn room(device_bytes: usize, host_bytes: usize) -> Result<usize> {
    let room = (device_bytes / 2 / 12).min(host_bytes / 2 / 24);
    ensure!(
        room >= TRIAL,
        "too little memory is free for a report: {} MB on the device and {} MB on the host",
        commas(device_bytes / 1_000_000),
        commas(host_bytes / 1_000_000)
    );
    Ok(room)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scarcest_of_memory_and_time_sets_the_size() {
        let elements = |device_mb: usize, host_mb: usize, trial_ms| {
            let room = room(device_mb * 1_000_000, host_mb * 1_000_000);
            room.ok().map(|room| Plan::within(room, trial_ms).elements)
        };
        assert_eq!(elements(8000, 16_000, 1.0), Some(50_000_000));
        assert_eq!(elements(500, 16_000, 1.0), Some(20_000_000));
        assert_eq!(elements(8000, 500, 1.0), Some(10_000_000));
        assert_eq!(elements(8000, 16_000, 30.0), Some(5_000_000));
        assert_eq!(elements(10, 16_000, 1.0), None);
    }
}

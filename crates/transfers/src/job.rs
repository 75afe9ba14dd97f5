//! The inputs, and a stopwatch that checks the results of whatever it times.

use std::hint::black_box;

use anyhow::Result;
use first_kernel_lessons::lesson;
use first_kernel_lessons::timing::Bench;
use rayon::prelude::*;

/// Two inputs in pageable memory.
pub struct Job {
    /// The first input.
    pub h_a: Vec<f32>,
    /// The second, as long as the first.
    pub h_b: Vec<f32>,
}

/// The milliseconds that chapter 7's CPU loop takes.
pub struct CpuTimes {
    /// On one core.
    pub one_core: f64,
    /// Shared out among all the cores.
    pub all_cores: f64,
}

impl Job {
    /// Two arrays of `n` random numbers.
    pub fn random(n: usize) -> Self {
        Self { h_a: lesson::random(n, 1), h_b: lesson::random(n, 2) }
    }

    /// Times `add` at filling `h_out`, and checks what it wrote.
    pub fn time(
        &self,
        bench: &Bench,
        label: &str,
        h_out: &mut [f32],
        mut add: impl FnMut(&mut [f32]) -> Result<()>,
    ) -> Result<f64> {
        let time = bench.clock(label, || add(h_out))?;
        self.check(h_out)?;
        Ok(time)
    }

    /// Checks every sum, then clears them, so that nothing else can pass on them.
    pub fn check(&self, h_out: &mut [f32]) -> Result<()> {
        lesson::verify(h_out, |i| self.h_a[i] + self.h_b[i])?;
        h_out.fill(0.0);
        Ok(())
    }

    /// Times the CPU at the same job.
    pub fn time_cpu(&self, bench: &Bench) -> Result<CpuTimes> {
        let mut h_out = vec![0.0; self.h_a.len()];
        let one_core = self.time(bench, "CPU, one core", &mut h_out, |out| {
            add_on_one_core(&self.h_a, &self.h_b, out);
            Ok(())
        })?;
        let all_cores = self.time(bench, "CPU, all cores", &mut h_out, |out| {
            add_on_all_cores(&self.h_a, &self.h_b, out);
            Ok(())
        })?;
        Ok(CpuTimes { one_core, all_cores })
    }
}

fn add_on_one_core(a: &[f32], b: &[f32], out: &mut [f32]) {
    for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
        *out = a + b;
    }
    black_box(out);
}

fn add_on_all_cores(a: &[f32], b: &[f32], out: &mut [f32]) {
    let share = out.len().div_ceil(rayon::current_num_threads()).max(1);
    out.par_chunks_mut(share).enumerate().for_each(|(number, out)| {
        let first = number * share;
        add_on_one_core(&a[first..], &b[first..], out);
    });
}

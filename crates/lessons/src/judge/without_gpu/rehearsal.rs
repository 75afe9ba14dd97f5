//! Runs a job on the simulator at growing sizes, for as long as that is quick, and keeps its counts.

use anyhow::{Context, Result};
use first_kernel_sim::Profile;
use first_kernel_sim::driver::profiles_during;

use crate::judge::gpu::{Gpu, Kernels};
use crate::judge::growth;
use crate::judge::job::Work;
use crate::judge::tolerance::Number;

/// About one warp. A smaller job would be no quicker.
const SMALLEST: usize = 30;
/// The warps' instructions in one run: a second or two of simulating.
const MOST_INSTRUCTIONS: f64 = 1e7;

/// What a job does at one size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub launches: f64,
    pub instructions: f64,
    pub f32_operations: f64,
    pub f64_operations: f64,
    /// Each launch's distinct bytes, summed.
    pub bytes_touched: f64,
    /// Over PCIe, both ways.
    pub bytes_copied: f64,
}

/// Each size that was run, in rising order, with its counts.
pub struct Rehearsal(Vec<(usize, Counts)>);

impl Rehearsal {
    /// Doubles the size until it reaches `wanted`, or would take too long.
    ///
    /// # Safety
    /// As for [`crate::judge::run`].
    pub unsafe fn run<In: Number, Out: Number>(
        work: &Work<In, Out>,
        kernels: &mut Kernels,
        wanted: usize,
    ) -> Result<Self> {
        let mut rehearsal = Self(Vec::new());
        for n in ladder(wanted) {
            if rehearsal.next_instructions() > MOST_INSTRUCTIONS {
                break;
            }
            // SAFETY: the caller's promise.
            let counts = unsafe { count(work, kernels, n) };
            let counts = counts.with_context(|| format!("with {}", work.size_in_words(n)))?;
            rehearsal.0.push((n, counts));
        }
        Ok(rehearsal)
    }

    pub fn largest_size(&self) -> usize {
        self.0.last().map_or(0, |rung| rung.0)
    }

    pub fn counts_at(&self, n: usize) -> Counts {
        let at_n = |count: fn(&Counts) -> f64| {
            let points = Vec::from_iter(self.0.iter().map(|(size, counts)| (*size, count(counts))));
            growth::count_at(n, &points)
        };
        Counts {
            launches: at_n(|counts| counts.launches),
            instructions: at_n(|counts| counts.instructions),
            f32_operations: at_n(|counts| counts.f32_operations),
            f64_operations: at_n(|counts| counts.f64_operations),
            bytes_touched: at_n(|counts| counts.bytes_touched),
            bytes_copied: at_n(|counts| counts.bytes_copied),
        }
    }

    /// Supposes that the next doubling costs what the last one did, and at least double.
    fn next_instructions(&self) -> f64 {
        match self.0[..] {
            [] => 0.0,
            [(_, last)] => 2.0 * last.instructions,
            [.., (_, earlier), (_, last)] => {
                last.instructions * (last.instructions / earlier.instructions).max(2.0)
            }
        }
    }
}

/// `top`, its half, its quarter and so on, from the smallest.
fn ladder(top: usize) -> Vec<usize> {
    let mut sizes = vec![top];
    while sizes[0] / 2 >= SMALLEST {
        sizes.insert(0, sizes[0] / 2);
    }
    sizes
}

/// # Safety
/// As for [`crate::judge::run`].
unsafe fn count<In: Number, Out: Number>(
    work: &Work<In, Out>,
    kernels: &mut Kernels,
    n: usize,
) -> Result<Counts> {
    let instance = work.at(n)?;
    // SAFETY: the caller's promise.
    let mut gpu = unsafe { Gpu::<In, Out>::new(kernels, &instance) }?;
    let (ran, profiles) = profiles_during(|| -> Result<()> {
        gpu.launch()?;
        gpu.stream.synchronize()?;
        Ok(())
    });
    ran?;
    let sum = |count: fn(&Profile) -> u64| profiles.iter().map(count).sum::<u64>() as f64;
    Ok(Counts {
        launches: sum(|profile| profile.launches),
        instructions: sum(|profile| profile.total().instructions),
        f32_operations: sum(|profile| profile.total().f32_operations),
        f64_operations: sum(|profile| profile.total().f64_operations),
        bytes_touched: sum(Profile::distinct_bytes),
        bytes_copied: instance.input_bytes() + instance.output_bytes::<Out>(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sizes_double_up_to_the_one_wanted() {
        assert_eq!(ladder(1003), [31, 62, 125, 250, 501, 1003]);
        assert_eq!(ladder(10), [10]);
    }
}

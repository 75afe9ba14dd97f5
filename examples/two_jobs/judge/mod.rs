//! Checks a kernel against a CPU function, races them, and gives a verdict.

mod break_even;
mod check;
mod race;
mod verdict;

use anyhow::{Result, ensure};
use first_kernel::timing::Bench;
use first_kernel::{CheckedKernel, lesson};

pub use check::{Number, Tolerance};

/// The same work, written twice.
pub struct Job<In, Out> {
    /// The kernel. It takes each input, the output, and the number of results.
    pub name: &'static str,
    /// The kernel's file, for messages.
    pub file: &'static str,
    pub source: String,
    /// The input arrays for this many results.
    pub inputs: fn(usize) -> Vec<Vec<In>>,
    /// Fills its last argument with results, starting at the one numbered.
    pub cpu: fn(&[Vec<In>], usize, &mut [Out]),
    /// The numbers of results to try. The verdict is for the largest.
    pub sizes: &'static [usize],
    pub tolerance: Tolerance,
}

/// Races a job on the CPU and the GPU, and says where it belongs.
#[derive(clap::Parser)]
pub struct Options {
    /// Try only this many results [default: the job's own sizes, on a GPU]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Threads in each block
    #[arg(long, default_value = "256", value_parser = lesson::block_size)]
    block_size: u32,
    /// Timed runs of each part
    #[arg(long, default_value = "10", value_parser = lesson::repeats)]
    repeats: usize,
}

/// Small, since a job may be heavy, and no multiple of a block size.
const SIMULATED_SIZE: usize = 1003;

/// Races the job at each size, and prints the times and a verdict.
///
/// # Safety
/// The kernel must stay within its arrays, write only to its output, and be free
/// of races.
pub unsafe fn run<In: Number, Out: Number>(
    job: &Job<In, Out>,
    options: &Options,
) -> Result<()> {
    let usual = checked_sizes(job.sizes)?;
    let ctx = first_kernel::open()?;
    let is_simulated = first_kernel::is_simulator(&ctx);
    let chosen = options.size.or(is_simulated.then_some(SIMULATED_SIZE));
    let sizes = chosen.map_or(usual, |size| vec![size]);
    lesson::require_memory(&ctx, sizes[sizes.len() - 1] * bytes_per_result(job))?;

    let ptx = first_kernel::compile(job.file, &job.source)?;
    let kernel = CheckedKernel::load(&ctx, ptx, job.name)?;
    let mut bench =
        Bench::start(&ctx, &format!("jobs_{}", job.name), options.repeats)?;
    println!("Job: {}", job.name);

    let mut races = Vec::new();
    for n in sizes {
        bench.section(lesson::counted(n, "result"));
        // SAFETY: the caller's promise.
        races.push(unsafe {
            race::run(&ctx, &bench, job, &kernel, n, options.block_size)
        }?);
    }
    if is_simulated {
        println!("\nThe break-even and the verdict need a real GPU.");
    } else {
        verdict::print(&mut bench, &races);
    }
    bench.finish();
    Ok(())
}

/// The sizes in rising order, held to the same limits as `--size`.
fn checked_sizes(sizes: &[usize]) -> Result<Vec<usize>> {
    ensure!(!sizes.is_empty(), "the job's `sizes` is empty: give at least one");
    for size in sizes {
        lesson::size(&size.to_string()).map_err(|why| {
            anyhow::anyhow!("the job's `sizes` holds {size}, but {why}")
        })?;
    }
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    sizes.dedup();
    Ok(sizes)
}

/// Found from two small jobs, so that a huge one is refused before it is made.
fn bytes_per_result<In, Out>(job: &Job<In, Out>) -> usize {
    let elements = |n| (job.inputs)(n).iter().map(Vec::len).sum::<usize>();
    let more = elements(2048).saturating_sub(elements(1024));
    (more * size_of::<In>()).div_ceil(1024) + size_of::<Out>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_sorted_and_limited() {
        assert_eq!(checked_sizes(&[100, 10, 100]).unwrap(), [10, 100]);
        for bad in [&[][..], &[10, 0], &[1 << 31]] {
            assert!(checked_sizes(bad).is_err(), "{bad:?}");
        }
    }
}

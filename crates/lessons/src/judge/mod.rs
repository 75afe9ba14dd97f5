//! Checks a job's kernels against a CPU function, times both, and gives a verdict.

mod break_even;
mod gpu;
mod growth;
mod job;
mod plan;
mod race;
mod tolerance;
mod vectors;
mod verdict;
mod without_gpu;

use anyhow::{Result, bail, ensure};
use first_kernel_host::{compile, is_simulator, open};

use crate::lesson;
use crate::timing::Bench;
use gpu::Kernels;
use job::{Kind, Work};
use without_gpu::Rehearsal;

#[doc(hidden)]
pub use break_even::{BreakEven, CLEAR_LEAD};
pub use job::{Chain, Job};
pub use plan::{Buffer, Plan, PlannedLaunch, Value};
pub use tolerance::{Number, Tolerance};
pub use vectors::with_widest_vectors;

/// Times a job on the CPU and the GPU, and says where it belongs.
#[derive(clap::Parser)]
pub struct Options {
    /// Try only this size [default: the job's own sizes]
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

/// Times the job at each size, and prints the times and a verdict.
///
/// With no GPU, it checks the job at a size that the simulator can finish. It then times the CPU at
/// the largest size, and compares that with a bound for the book's recorded card.
///
/// # Safety
/// The kernel must stay within its arrays, write only to its output, and be free
/// of races.
pub unsafe fn run<In: Number, Out: Number>(job: &Job<In, Out>, options: &Options) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { judge(&Work::of_job(job, options.block_size), options) }
}

/// Like [`run`], for a job of several launches.
///
/// # Safety
/// The kernels must stay within their arrays, leave the inputs as they are, and be free of races.
pub unsafe fn run_chain<In: Number, Out: Number>(
    chain: &Chain<In, Out>,
    options: &Options,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { judge(&Work::of_chain(chain, options.block_size), options) }
}

/// # Safety
/// As for [`run_chain`].
unsafe fn judge<In: Number, Out: Number>(work: &Work<In, Out>, options: &Options) -> Result<()> {
    let usual = checked_sizes(work.sizes)?;
    let sizes = options.size.map_or(usual, |size| vec![size]);
    let real_size = sizes[sizes.len() - 1];
    let ctx = open()?;
    let is_simulated = is_simulator(&ctx);
    if options.size.is_some() || !is_simulated {
        lesson::require_memory(&ctx, device_bytes(work, real_size)?)?;
    }

    let mut kernels = Kernels::new(&ctx, compile(work.file, work.source)?);
    let mut bench = Bench::start(&ctx, &format!("jobs_{}", work.name), options.repeats)?;
    println!("Job: {}", work.name);

    if is_simulated {
        let wanted = options.size.unwrap_or(real_size.min(SIMULATED_SIZE));
        // SAFETY: the caller's promise.
        let rehearsal = unsafe { Rehearsal::run(work, &mut kernels, wanted) }?;
        let n = rehearsal.largest_size();
        if n < wanted {
            println!("{} would take the simulator too long.", work.size_in_words(wanted));
        }
        bench.section(work.size_in_words(n));
        // SAFETY: the caller's promise.
        unsafe { race::run(&bench, work, &mut kernels, n) }?;
        bench.finish();
        return without_gpu::estimate(work, &rehearsal, real_size, options.repeats);
    }

    let mut races = Vec::new();
    for n in sizes {
        bench.section(work.size_in_words(n));
        // SAFETY: the caller's promise.
        races.push(unsafe { race::run(&bench, work, &mut kernels, n) }?);
    }
    verdict::print(&mut bench, &races, &|n| work.size_in_words(n));
    bench.finish();
    Ok(())
}

/// The sizes in rising order, held to the same limits as `--size`.
fn checked_sizes(sizes: &[usize]) -> Result<Vec<usize>> {
    ensure!(!sizes.is_empty(), "the job's `sizes` is empty: give at least one");
    for size in sizes {
        if let Err(why) = lesson::size(&size.to_string()) {
            bail!("the job's `sizes` holds {size}, but {why}");
        }
    }
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    sizes.dedup();
    Ok(sizes)
}

/// Found from three small jobs, so that a huge one is refused before it is made.
fn device_bytes<In: Number, Out: Number>(work: &Work<In, Out>, n: usize) -> Result<usize> {
    // A chain's size may be the side of a cube.
    let small_sizes = match work.kind {
        Kind::Job(_) => [1024, 2048, 4096],
        Kind::Chain(_) => [32, 64, 128],
    };
    let mut points = Vec::new();
    for size in small_sizes {
        let small = work.at(size)?;
        let bytes = small.input_bytes() + small.output_bytes::<Out>() + small.plan.scratch_bytes();
        points.push((size, bytes));
    }
    Ok(growth::count_at(n, &points) as usize)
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

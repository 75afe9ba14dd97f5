//! Chapter 15: five ways to waste a GPU, each timed beside its cure.

mod cpu;
mod timer;

use anyhow::{Result, ensure};
use clap::Parser;
use cpu::{DIMENSIONS, SAMPLES};
use first_kernel::lesson::{self, commas, counted};
use first_kernel::timing::Bench;
use timer::Timer;

/// Times scattered loads, divergence, local memory, bank conflicts and a stray
/// `double`, each beside a kernel without it.
#[derive(Parser)]
struct Args {
    /// Threads in each launch [default: 2,000,000, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

/// The kernels index the samples with an `int`.
const MOST_THREADS: usize = i32::MAX as usize / SAMPLES;

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let mut bench = Bench::start(&ctx, "costs", args.repeats)?;
    let n = bench.size(args.size, 2_000_000);
    ensure!(n <= MOST_THREADS, "a size is at most {} here", commas(MOST_THREADS));
    lesson::require_memory(&ctx, n * (SAMPLES + 1) * size_of::<u32>())?;
    let timer = Timer::new(&ctx, n)?;
    println!("Each launch has {}.", counted(n, "thread"));

    bench.section("Sectors");
    sectors(&bench, &timer, n)?;
    bench.section("Divergence");
    divergence(&bench, &timer, n)?;
    bench.section("Local and shared memory");
    local_and_shared(&bench, &timer, n)?;
    bench.section("Precision");
    precision(&bench, &timer, n)?;
    bench.finish();
    Ok(())
}

fn sectors(bench: &Bench, timer: &Timer, n: usize) -> Result<()> {
    let by_point = lesson::random(n * DIMENSIONS, 1);
    let query = lesson::random(DIMENSIONS, 2);
    let expected = cpu::distances(&by_point, &query);
    let mut by_coordinate = vec![0.0; n * DIMENSIONS];
    for i in 0..n {
        for d in 0..DIMENSIONS {
            by_coordinate[d * n + i] = by_point[i * DIMENSIONS + d];
        }
    }

    let inputs = [&by_point, &query];
    // SAFETY: the kernel reads DIMENSIONS floats for each point, and for the query.
    let slow =
        unsafe { timer.time(bench, "nearest_by_point", &inputs, &expected) }?;
    let name = "nearest_by_coordinate";
    let inputs = [&by_coordinate, &query];
    // SAFETY: as above.
    let fast = unsafe { timer.time(bench, name, &inputs, &expected) }?;
    bench.figure("by point over by coordinate", slow / fast, "times");
    Ok(())
}

fn divergence(bench: &Bench, timer: &Timer, n: usize) -> Result<()> {
    let x = lesson::random(n, 3);
    let expected = cpu::walks(&x, 1);
    // SAFETY: the kernel reads one float for each thread.
    let slow = unsafe { timer.time(bench, "walk_alternate", &[&x], &expected) }?;
    let expected = cpu::walks(&x, 32);
    // SAFETY: as above.
    let fast = unsafe { timer.time(bench, "walk_by_warp", &[&x], &expected) }?;
    bench.figure("alternate over by warp", slow / fast, "times");
    Ok(())
}

fn local_and_shared(bench: &Bench, timer: &Timer, n: usize) -> Result<()> {
    let mut generator = fastrand::Rng::with_seed(4);
    let mut samples = vec![0u32; n * SAMPLES];
    samples.fill_with(|| generator.u32(..));
    let expected = cpu::commonest_digits(&samples, n);
    let time = |name: &str| {
        // SAFETY: each of the three kernels reads SAMPLES numbers for each thread.
        unsafe { timer.time(bench, name, &[&samples], &expected) }
    };
    let local = time("digits_local")?;
    let by_thread = time("digits_by_thread")?;
    let by_digit = time("digits_by_digit")?;
    bench.figure("local over by digit", local / by_digit, "times");
    bench.figure("by thread over by digit", by_thread / by_digit, "times");
    Ok(())
}

fn precision(bench: &Bench, timer: &Timer, n: usize) -> Result<()> {
    let x = lesson::random(n, 5);
    let expected = cpu::settled_in_double(&x);
    // SAFETY: the kernel reads one float for each thread.
    let slow = unsafe { timer.time(bench, "settle_double", &[&x], &expected) }?;
    let expected = cpu::settled_in_float(&x);
    // SAFETY: as above.
    let fast = unsafe { timer.time(bench, "settle_float", &[&x], &expected) }?;
    bench.figure("double over float", slow / fast, "times");
    Ok(())
}

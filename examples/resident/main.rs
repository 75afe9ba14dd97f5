//! Chapter 15's benchmark: times each method of `savings.rs`, and the CPU's.

mod break_even;
mod cpu;
mod gpu;
mod job;
mod parts;

use anyhow::Result;
use clap::Parser;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

use cpu::Cores;
use gpu::{Gpu, Work};
use job::Job;

/// Times the CPU and the GPU at a job of many dependent steps, on a million
/// elements and on 10,000.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
    /// Steps in the job [default: 100 on a GPU]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    steps: Option<u16>,
    /// Predict, then measure, how many steps the GPU needs to draw level
    #[arg(long, conflicts_with = "steps")]
    break_even: bool,
    /// Keep the host's arrays in pinned memory
    #[arg(long)]
    pinned: bool,
    /// Wrong on purpose: capture a graph with cudarc's event tracking left on
    #[arg(long, conflicts_with = "break_even")]
    keep_tracking: bool,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    if !args.keep_tracking {
        // SAFETY: tracking orders the uses of a buffer on different streams. Each
        // of ours is allocated, used and freed on one, which keeps its own order.
        unsafe { ctx.disable_event_tracking() };
    }
    let mut bench = Bench::start(&ctx, "resident", args.flags.repeats)?;
    let is_simulated = first_kernel::is_simulator(&ctx);
    let steps = args.steps.unwrap_or(if is_simulated { 3 } else { 100 });
    let usual =
        if args.break_even { vec![1_000_000] } else { vec![1_000_000, 10_000] };
    let block_size = args.flags.block_size;

    for n in bench.sizes(args.flags.size, &usual) {
        lesson::require_memory(&ctx, 2 * n * size_of::<f32>())?;
        let mut job = Job::new(&ctx, n, args.pinned)?;
        let mut gpu = Gpu::new(&ctx, n, block_size)?;
        if args.break_even {
            bench.section("The parts");
            let parts = parts::measure(&bench, &mut job, &mut gpu)?;
            break_even::find(&mut bench, &mut job, &mut gpu, &parts)?;

            bench.section("Fixed costs");
            let mut small_job = Job::new(&ctx, parts::SMALL, args.pinned)?;
            let mut small_gpu = Gpu::new(&ctx, parts::SMALL, block_size)?;
            parts::measure(&bench, &mut small_job, &mut small_gpu)?;
        } else {
            bench.section(counted(n, "element"));
            compare(&bench, &mut job, &mut gpu, steps)?;
        }
    }
    bench.finish();
    Ok(())
}

/// Times the whole job, from host memory to host memory, done in every way.
fn compare(bench: &Bench, job: &mut Job, gpu: &mut Gpu, steps: u16) -> Result<()> {
    let unit = if steps == 1 { "step" } else { "steps" };
    bench.count("length of the job", steps.into(), unit);
    let every = job.time(bench, "GPU, copying every step", steps, |accounts| {
        for _ in 0..steps {
            gpu.round_trip(accounts, Work::Chained(1))?;
        }
        Ok(())
    })?;
    let chained = job.time(bench, "GPU, chained", steps, |accounts| {
        gpu.round_trip(accounts, Work::Chained(steps))
    })?;

    bench.once("building the graph, once", || gpu.capture(steps))?;
    let replayed = job.time(bench, "GPU, graph", steps, |accounts| {
        gpu.round_trip(accounts, Work::Replay)
    })?;
    let fused = job.time(bench, "GPU, fused", steps, |accounts| {
        gpu.round_trip(accounts, Work::Fused(steps))
    })?;

    for cores in Cores::BOTH {
        job.time(bench, &format!("{cores}, chained"), steps, |accounts| {
            cores.chained(accounts, steps);
            Ok(())
        })?;
        job.time(bench, &format!("{cores}, fused"), steps, |accounts| {
            cores.fused(accounts, steps);
            Ok(())
        })?;
    }
    bench.figure("copying every step over chained", every / chained, "times");
    bench.figure("chained over graph", chained / replayed, "times");
    bench.figure("chained over fused", chained / fused, "times");
    Ok(())
}

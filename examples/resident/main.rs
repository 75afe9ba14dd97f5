//! Chapter 10: many steps for one round trip, chained, replayed and fused.

mod break_even;
mod cpu;
mod gpu;
mod job;

use anyhow::Result;
use clap::Parser;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

use {gpu::Gpu, job::Job};

/// Races the CPU against the GPU at a job of many dependent steps.
#[derive(Parser)]
struct Args {
    /// Elements in each array [default: 1,000,000 and 10,000 on a GPU]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Threads in each block
    #[arg(long, default_value = "256", value_parser = lesson::block_size)]
    block_size: u32,
    /// Timed runs of each part
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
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
        // ANCHOR: tracking
        // SAFETY: tracking orders the uses of a buffer on different streams. Each
        // of ours is allocated, used and freed on one, which keeps its own order.
        unsafe { ctx.disable_event_tracking() };
        // ANCHOR_END: tracking
    }
    let mut bench = Bench::start(&ctx, "resident", args.repeats)?;
    let is_simulated = first_kernel::is_simulator(&ctx);
    let steps = args.steps.unwrap_or(if is_simulated { 3 } else { 100 });
    let usual = [1_000_000, 10_000];

    for n in bench.sizes(args.size, &usual[..if args.break_even { 1 } else { 2 }]) {
        lesson::require_memory(&ctx, 2 * n * size_of::<f32>())?;
        let mut job = Job::new(&ctx, n, args.pinned)?;
        let mut gpu = Gpu::new(&ctx, n, args.block_size)?;
        if args.break_even {
            let mut tiny = Gpu::new(&ctx, 1, args.block_size)?;
            break_even::find(&mut bench, &mut job, &mut gpu, &mut tiny)?;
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
    let every = job.time(bench, "GPU, copying every step", steps, |h| {
        // ANCHOR: every_step
        for _ in 0..steps {
            gpu.round_trip(h, |gpu| gpu.chained(1))?;
        }
        // ANCHOR_END: every_step
        Ok(())
    })?;
    let chained = job.time(bench, "GPU, chained", steps, |h| {
        // ANCHOR: once
        gpu.round_trip(h, |gpu| gpu.chained(steps))
        // ANCHOR_END: once
    })?;

    // The graph holds the addresses of `gpu`'s buffers, which outlive it.
    let graph = bench.once("building the graph, once", || gpu.capture(steps))?;
    let replayed = job.time(bench, "GPU, graph", steps, |h| {
        // ANCHOR: replay
        gpu.round_trip(h, |_| Ok(graph.launch()?))
        // ANCHOR_END: replay
    })?;
    let fused = job.time(bench, "GPU, fused", steps, |h| {
        gpu.round_trip(h, |gpu| gpu.fused(steps))
    })?;

    for (cores, cpu) in cpu::CORES {
        job.time_cpu(bench, &format!("{cores}, chained"), steps, 1, cpu)?;
        job.time_cpu(bench, &format!("{cores}, fused"), steps, steps, cpu)?;
    }
    bench.figure("copying every step over chained", every / chained, "times");
    bench.figure("chained over graph", chained / replayed, "times");
    bench.figure("chained over fused", chained / fused, "times");
    Ok(())
}

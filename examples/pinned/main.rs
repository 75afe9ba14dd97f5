//! Chapter 14: the round trip from ordinary, pinned and mapped memory.

mod stale;

use anyhow::Result;
use clap::Parser;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;
use first_kernel::transfers::{Arrays, Job, Kernel, Lane, Mapped, Pinned};

/// Times the round trip of a million elements, and of 50 million, from ordinary,
/// pinned and mapped memory.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
    /// Wrong on purpose: read a pinned buffer before waiting for its copy
    #[arg(long)]
    no_wait: bool,
}

fn main() -> Result<()> {
    let Args { flags, no_wait } = lesson::args();
    let ctx = first_kernel::open()?;
    if no_wait {
        return stale::read_too_soon(&ctx, flags.size.unwrap_or(1_000_000));
    }
    let kernel = Kernel::load(&ctx, flags.block_size)?;
    let mut bench = Bench::start(&ctx, "pinned", flags.repeats)?;

    for n in bench.sizes(flags.size, &[1_000_000, 50_000_000]) {
        lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
        bench.section(counted(n, "element"));
        let job = Job::random(n);
        let cpu = job.time_cpu(&bench)?;

        let mut lane = Lane::new(&ctx, &kernel, n)?;
        let mut h_out = vec![0.0; n];
        let ordinary =
            job.time(&bench, "ordinary round trip", &mut h_out, |out| {
                lane.add(&job.h_a, &job.h_b, out)
            })?;
        drop(h_out);

        let pinning = bench.once("pinning, once", || Pinned::zeros(&ctx, n));
        let mut pinned = match pinning {
            Ok(pinned) => pinned,
            Err(reason) => {
                println!("  Skipped pinned and mapped memory: {reason:#}");
                continue;
            }
        };
        pinned.fill(&job.h_a, &job.h_b)?;
        let Arrays { h_a, h_b, h_out } = pinned.arrays()?;
        let floor = bench.clock("pinned upload alone", || lane.upload(h_a, h_b))?;
        let serial = job.time(&bench, "pinned round trip", h_out, |out| {
            lane.add(h_a, h_b, out)
        })?;

        let mapping = Mapped::new(&ctx, &kernel)?;
        let mapped =
            bench.clock("mapped round trip", || mapping.add(&mut pinned, n))?;
        job.check(pinned.arrays()?.h_out)?;

        bench.figure("upload speed", 8.0 * n as f64 / floor / 1e6, "GB/s");
        bench.figure("ordinary over pinned", ordinary / serial, "times");
        bench.figure("pinned over upload", serial / floor, "times");
        bench.figure("mapped over upload", mapped / floor, "times");
        bench.figure("one core over mapped", cpu.one_core / mapped, "times");
    }
    bench.finish();
    Ok(())
}

//! Chapter 14: most of pinned memory's speed, for data that lives in `Vec`s.

use anyhow::Result;
use clap::Parser;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;
use first_kernel::transfers::{Job, Kernel, Lane, Staging};

/// Times the round trip of a million elements, and of 50 million, from Vec to Vec:
/// staged by the driver, and by our own threads.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
    /// Elements in each piece [default: to suit the size]
    #[arg(long, value_parser = lesson::size)]
    piece: Option<usize>,
    /// Also time this many workers (one to a core runs at once); may be repeated
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=64))]
    workers: Vec<u8>,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let kernel = Kernel::load(&ctx, args.flags.block_size)?;
    let mut bench = Bench::start(&ctx, "staged", args.flags.repeats)?;

    for n in bench.sizes(args.flags.size, &[1_000_000, 50_000_000]) {
        lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
        bench.section(counted(n, "element"));
        let job = Job::random(n);
        let cpu = job.time_cpu(&bench)?;
        let mut h_out = vec![0.0; n];

        let mut lane = Lane::new(&ctx, &kernel, n)?;
        let ordinary =
            job.time(&bench, "ordinary round trip", &mut h_out, |out| {
                lane.add(&job.h_a, &job.h_b, out)
            })?;
        drop(lane);

        let piece = args.piece.unwrap_or(Staging::piece_for(n)).min(n);
        let pieces = n.div_ceil(piece);
        let set_up = bench.once("set-up, once", || {
            Staging::new(&ctx, &kernel, Staging::workers().min(pieces), piece)
        });
        let Some(mut staging) = unless_refused(set_up) else { continue };
        let staged = job.time(&bench, "staged round trip", &mut h_out, |out| {
            staging.add(&job.h_a, &job.h_b, out)
        })?;
        drop(staging);

        for &workers in &args.workers {
            let busy_workers = usize::from(workers).min(pieces);
            let set_up = Staging::new(&ctx, &kernel, busy_workers, piece);
            let Some(mut staging) = unless_refused(set_up) else { continue };
            job.time(&bench, &counted(workers, "worker"), &mut h_out, |out| {
                staging.add(&job.h_a, &job.h_b, out)
            })?;
        }

        bench.figure("ordinary over staged", ordinary / staged, "times");
        bench.figure("one core over staged", cpu.one_core / staged, "times");
        bench.figure("staged over all cores", staged / cpu.all_cores, "times");
    }
    bench.finish();
    Ok(())
}

/// A system is free to refuse pinned memory, which is no reason to stop.
fn unless_refused(set_up: Result<Staging>) -> Option<Staging> {
    match set_up {
        Ok(staging) => Some(staging),
        Err(reason) => {
            println!("  Skipped staging: {reason:#}");
            None
        }
    }
}

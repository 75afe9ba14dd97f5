//! Chapter 14: several streams, so that the copy out hides behind the copy in.

use anyhow::Result;
use clap::Parser;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;
use first_kernel::transfers::{Arrays, Job, Kernel, Lane, Pinned, Pipeline};

/// Times the round trip of a million elements, and of 50 million, from pinned
/// memory: whole, and in overlapping pieces.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
    /// Streams that take the pieces in turn
    #[arg(long, default_value_t = Pipeline::STREAMS as u8)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=64))]
    streams: u8,
    /// Also time equal pieces of this many elements; may be repeated
    #[arg(long, value_parser = lesson::size)]
    piece: Vec<usize>,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let kernel = Kernel::load(&ctx, args.flags.block_size)?;
    let mut bench = Bench::start(&ctx, "overlap", args.flags.repeats)?;

    for n in bench.sizes(args.flags.size, &[1_000_000, 50_000_000]) {
        lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
        bench.section(counted(n, "element"));
        let job = Job::random(n);
        let cpu = job.time_cpu(&bench)?;

        let mut pinned = match Pinned::zeros(&ctx, n) {
            Ok(pinned) => pinned,
            Err(reason) => {
                println!("  Skipped overlapping: {reason:#}");
                continue;
            }
        };
        pinned.fill(&job.h_a, &job.h_b)?;
        let Arrays { h_a, h_b, h_out } = pinned.arrays()?;

        let mut lane = Lane::new(&ctx, &kernel, n)?;
        let floor = bench.clock("pinned upload alone", || lane.upload(h_a, h_b))?;
        job.time(&bench, "pinned round trip", h_out, |out| {
            lane.add(h_a, h_b, out)
        })?;
        drop(lane);

        let piece = Pipeline::piece_for(n);
        let streams = n.div_ceil(piece).min(args.streams.into());
        let mut pipeline = Pipeline::new(&ctx, &kernel, streams, piece)?;
        let overlapped =
            job.time(&bench, "overlapped round trip", h_out, |out| {
                pipeline.add(h_a, h_b, out)
            })?;
        drop(pipeline);

        for &piece in &args.piece {
            let streams = n.div_ceil(piece).min(args.streams.into());
            let pipeline = Pipeline::new(&ctx, &kernel, streams, piece.min(n))?;
            let mut pipeline = pipeline.with_equal_pieces();
            let label = format!("equal pieces of {}", lesson::commas(piece));
            job.time(&bench, &label, h_out, |out| pipeline.add(h_a, h_b, out))?;
        }

        bench.figure("overlapped over upload", overlapped / floor, "times");
        bench.figure(
            "one core over overlapped",
            cpu.one_core / overlapped,
            "times",
        );
        bench.figure(
            "overlapped over all cores",
            overlapped / cpu.all_cores,
            "times",
        );
    }
    bench.finish();
    Ok(())
}

//! Chapter 16: five ways to waste a GPU's time, each timed beside its fix.

mod cpu;
mod timer;

use anyhow::Result;
use clap::Parser;
use first_kernel::lesson;
use first_kernel::timing::Bench;

/// Times uncoalesced loads, divergence, local memory, bank conflicts and a stray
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

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let mut bench = Bench::start(&ctx, "costs", args.repeats)?;
    let n = bench.size(args.size, 2_000_000);
    timer::time_kernels(&mut bench, &ctx, n)?;
    bench.finish();
    Ok(())
}

//! Appendix H: two jobs of several launches. For one of your own, edit `my_job`.

mod heat;
mod nearest;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use first_kernel::{judge, lesson};

/// Judges a simulation of 1,000 steps, or a search in two stages.
#[derive(Parser)]
struct Args {
    /// The job to judge
    #[arg(long, default_value = "heat")]
    job: Name,
    #[command(flatten)]
    options: judge::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Heat,
    Nearest,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let chain = match args.job {
        Name::Heat => heat::chain(),
        Name::Nearest => nearest::chain(),
    };
    // SAFETY: each kernel keeps below n, and writes only to its last buffer, where
    // no two threads share an element.
    unsafe { judge::run_chain(&chain, &args.options) }
}

//! Appendix H: two jobs before the judge. For one of your own, edit `my_job`.

mod echo;
mod smooth;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use first_kernel::{judge, lesson};

/// Judges a job that the GPU loses, and one that it wins.
#[derive(Parser)]
struct Args {
    /// Judge only this job
    #[arg(long)]
    job: Option<Name>,
    /// Wrong on purpose: demand that the results match to the last digit
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    options: judge::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Smooth,
    Echo,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    if let Some(name) = args.job {
        return put_before_the_judge(name, &args);
    }
    put_before_the_judge(Name::Smooth, &args)?;
    println!();
    put_before_the_judge(Name::Echo, &args)
}

fn put_before_the_judge(name: Name, args: &Args) -> Result<()> {
    let mut job = match name {
        Name::Smooth => smooth::job(),
        Name::Echo => echo::job(),
    };
    if args.exact {
        job.tolerance = judge::Tolerance { relative: 0.0, absolute: 0.0 };
    }
    // SAFETY: both kernels have a guard and write only `out[i]`, and each signal
    // has the extra samples that its last result reads.
    unsafe { judge::run(&job, &args.options) }
}

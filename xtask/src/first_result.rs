//! Times a reader's first command from an empty build folder, beside the first release's.

use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use first_kernel_lessons::timing::Samples;

use crate::{command, files};

/// The first released commit, whose wait must not come back.
pub const RELEASED: &str = "bdec09d";
const TARGET: f64 = 0.75;
const RUNS: usize = 7;

pub fn run() -> Result<()> {
    let released = tempfile::tempdir()?;
    unpack_release(released.path())?;
    let mut before = Vec::new();
    let mut now = Vec::new();
    // In turns, so that a busy spell slows both.
    for run in 1..=RUNS {
        before.push(seconds_to_first_result(released.path())?);
        now.push(seconds_to_first_result(&files::root())?);
        println!("run {run}: {:.1} s at {RELEASED}, {:.1} s now", before[run - 1], now[run - 1]);
    }
    let ratio = median(now)? / median(before)?;
    println!("now over {RELEASED}: {ratio:.3} (target: at most {TARGET})");
    ensure!(ratio <= TARGET, "the first result takes too long");
    Ok(())
}

/// Writes the released files into `folder`, and changes nothing in the checkout.
pub fn unpack_release(folder: &Path) -> Result<()> {
    let archive = folder.join("released.tar");
    command::run(command::new("git").args(["archive", RELEASED, "--output"]).arg(&archive))
        .context("this needs the repository's history")?;
    command::run(command::new("tar").current_dir(folder).args(["-xf", "released.tar"]))?;
    Ok(std::fs::remove_file(archive)?)
}

fn seconds_to_first_result(checkout: &Path) -> Result<f64> {
    command::run(command::cargo(&["fetch", "--quiet"]).current_dir(checkout))?;
    let build_folder = tempfile::tempdir()?;
    let mut first_command = command::cargo(&["run", "--quiet", "--example", "vector_add"]);
    first_command.current_dir(checkout);
    first_command.env("CARGO_TARGET_DIR", build_folder.path());
    first_command.env("FIRST_KERNEL_DEVICE", "sim");
    first_command.stdout(Stdio::null());
    let start = Instant::now();
    command::run(&mut first_command)?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn median(seconds: Vec<f64>) -> Result<f64> {
    Ok(Samples::from_values(seconds).context("nothing was timed")?.median())
}

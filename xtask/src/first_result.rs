//! Times a reader's first command from an empty build folder.

use std::process::Stdio;
use std::time::Instant;

use anyhow::Result;

use crate::command;

const RUNS: usize = 5;

pub fn run() -> Result<()> {
    command::run(&mut command::cargo(&["fetch", "--quiet"]))?;
    let mut seconds = Vec::new();
    for run in 1..=RUNS {
        seconds.push(seconds_to_first_result()?);
        println!("run {run}: {:.1} s", seconds[run - 1]);
    }
    seconds.sort_by(f64::total_cmp);
    println!("median: {:.1} s ({:.1} to {:.1})", seconds[RUNS / 2], seconds[0], seconds[RUNS - 1]);
    Ok(())
}

fn seconds_to_first_result() -> Result<f64> {
    let build_folder = tempfile::tempdir()?;
    let mut first_command = command::cargo(&["run", "--quiet", "--example", "vector_add"]);
    first_command.env("CARGO_TARGET_DIR", build_folder.path());
    first_command.env("FIRST_KERNEL_DEVICE", "sim");
    first_command.stdout(Stdio::null());

    let start = Instant::now();
    command::run(&mut first_command)?;
    Ok(start.elapsed().as_secs_f64())
}

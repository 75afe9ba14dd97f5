//! Runs the simulator's benchmark against today's simulator and the first release's, in turns.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::first_result::{RELEASED, median, unpack_release};
use crate::{command, files};

const BENCHMARK: [&str; 2] =
    ["crates/simulator/benches/speed.rs", "crates/simulator/tests/kernels/product.ptx"];
/// Each job's name, the benchmark's argument for it, and the least speed-up that will do.
const JOBS: [(&str, &str, f64); 2] =
    [("a tiled product", "product", 4.0), ("a million additions", "1000000", 1.0)];
const RUNS: usize = 3;

pub fn run() -> Result<()> {
    let released = tempfile::tempdir()?;
    unpack_release(released.path())?;
    std::fs::create_dir_all(released.path().join("crates/simulator/tests/kernels"))?;
    for file in BENCHMARK {
        std::fs::copy(file, released.path().join(file))?;
    }
    let mut is_met = true;
    for (name, argument, target) in JOBS {
        let (mut before, mut now) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            before.push(seconds(released.path(), argument)?);
            now.push(seconds(&files::root(), argument)?);
        }
        let (before, now) = (median(before)?, median(now)?);
        let speedup = before / now;
        println!(
            "{name}: {before:.3} s at {RELEASED}, {now:.3} s now, {speedup:.1} times as fast (target: {target})"
        );
        is_met &= speedup >= target;
    }
    ensure!(is_met, "the simulator is too slow");
    Ok(())
}

fn seconds(checkout: &Path, job: &str) -> Result<f64> {
    let mut bench = command::cargo(&[
        "bench",
        "--quiet",
        "--package=first-kernel-sim",
        "--bench=speed",
        "--",
        job,
    ]);
    let printed = command::stdout(bench.current_dir(checkout)).context("the benchmark failed")?;
    Ok(printed.split_whitespace().next().context("the benchmark printed nothing")?.parse()?)
}

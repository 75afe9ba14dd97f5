//! Finds the start, up to 100,000, that takes the most Collatz steps.

use std::error::Error;
use std::process::ExitCode;

use collatz::{Collatz, open, steps_on_cpu};

const LAST_START: u32 = 100_000;

fn main() -> ExitCode {
    // Returning the error would print it with `Debug`, and a compiler's log as one long line.
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let ctx = open()?;
    let (major, minor) = ctx.compute_capability()?;
    println!("Device: {}, compute capability {major}.{minor}", ctx.name()?);

    let h_starts: Vec<u32> = (1..=LAST_START).collect();
    let h_steps = Collatz::new(&ctx)?.steps(&h_starts)?;

    let results = || h_starts.iter().zip(&h_steps);
    if let Some((start, steps)) = results().find(|&(&start, &steps)| steps != steps_on_cpu(start)) {
        return Err(format!("the GPU counts {steps} steps from {start}; the CPU disagrees").into());
    }
    println!("All {} results match the CPU's.", h_steps.len());
    if let Some((start, steps)) = results().max_by_key(|&(_, steps)| steps) {
        println!("The longest sequence starts at {start}, and takes {steps} steps.");
    }
    Ok(())
}

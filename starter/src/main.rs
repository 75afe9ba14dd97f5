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
    let collatz = Collatz::new(&ctx)?;
    let h_steps = collatz.steps(&h_starts)?;

    let mut best = 0;
    for i in 0..h_starts.len() {
        if h_steps[i] != steps_on_cpu(h_starts[i]) {
            return Err(format!("the GPU and the CPU disagree about {}", h_starts[i]).into());
        }
        if h_steps[i] > h_steps[best] {
            best = i;
        }
    }
    println!("All {} results match the CPU's.", h_steps.len());
    let (start, steps) = (h_starts[best], h_steps[best]);
    println!("The longest sequence starts at {start}, and takes {steps} steps.");
    Ok(())
}

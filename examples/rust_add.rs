//! Chapter 22: chapter 1's addition, with a kernel that is written in Rust.

use anyhow::Result;
use clap::Parser;
use first_kernel::CheckedKernel;
use first_kernel::lesson::{self, commas};

/// Adds two arrays of a million elements with a Rust kernel.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
    /// Make the mistake: let the spare threads read too
    #[arg(long)]
    no_guard: bool,
}

fn main() -> Result<()> {
    let Args { flags, no_guard } = lesson::args();
    let n = flags.size.unwrap_or(1_000_000);
    let name = if no_guard { "no_guard" } else { "vector_add" };

    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;

    // ANCHOR: compile
    let source = include_str!("../kernels/rust/add.rs");
    let ptx = first_kernel::compile_rust("kernels/rust/add.rs", source)?;
    let kernel = CheckedKernel::load(&ctx, ptx, name)?;
    // ANCHOR_END: compile

    let h_a: Vec<f32> = (0..n).map(|i| i as f32).collect();
    let h_b: Vec<f32> = (0..n).map(|i| (2 * i + 1) as f32).collect();
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    let config = lesson::one_thread_each(n, flags.block_size);
    // ANCHOR: launch
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out);
    // SAFETY: the arguments are checked, and the kernel has no `unsafe`.
    unsafe { launch.launch(config) }?;
    // ANCHOR_END: launch

    stream.synchronize()?;
    let h_out = stream.clone_dtoh(&d_out)?;
    println!("First results: {:?}", &h_out[..n.min(5)]);
    lesson::verify(&h_out, |i| h_a[i] + h_b[i])?;
    println!("All results match the CPU's ({} checked).", commas(n));
    Ok(())
}

//! Chapter 5: round up and guard, and what happens if you leave either out.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas, counted};

/// Adds two arrays of 1,003 elements, which is no multiple of the block size.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
    /// Make the first mistake: leave out `if (i < n)`
    #[arg(long)]
    no_guard: bool,
    /// Make the second mistake: round the number of blocks down
    #[arg(long)]
    round_down: bool,
}

fn main() -> Result<()> {
    let Args { flags, no_guard, round_down } = lesson::args();
    let n = flags.size.unwrap_or(1003);
    let block_size = flags.block_size;
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;

    let (file, source) = if no_guard {
        ("kernels/no_guard.cu", include_str!("../kernels/no_guard.cu"))
    } else {
        ("kernels/vector_add.cu", include_str!("../kernels/vector_add.cu"))
    };
    let ptx = first_kernel::compile(file, source)?;
    let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;

    // ANCHOR: blocks
    let blocks = if round_down {
        n as u32 / block_size // wrong: forgets the last, partial block
    } else {
        (n as u32).div_ceil(block_size)
    };
    // ANCHOR_END: blocks
    println!(
        "Launch: {} of {block_size} = {} for {}",
        counted(blocks, "block"),
        counted(blocks * block_size, "thread"),
        counted(n, "element")
    );

    let h_a = lesson::random(n, 1);
    let h_b = lesson::random(n, 2);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    // ANCHOR: alloc
    // SAFETY: `alloc` does not clear the memory, so the kernel must write every
    // element before we read it. `--round-down` breaks this promise.
    let mut d_out = unsafe { stream.alloc::<f32>(n) }?;
    // ANCHOR_END: alloc

    let config = LaunchConfig {
        grid_dim: (blocks, 1, 1),
        block_dim: (block_size, 1, 1),
        shared_mem_bytes: 0,
    };
    // ANCHOR: launch
    let len = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: the kernel's guard keeps the spare threads away from memory that
    // is not ours. `--no-guard` breaks this promise.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;
    // ANCHOR_END: launch

    lesson::verify(&stream.clone_dtoh(&d_out)?, |i| h_a[i] + h_b[i])?;
    println!("All results match the CPU's ({} checked).", commas(n));
    Ok(())
}

//! Chapter 4: a whole job in one block, which works only for a small job.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas, counted};

/// Adds two arrays with a single block. CUDA refuses more than 1,024 elements.
#[derive(Parser)]
struct Args {
    /// Elements in each array, and threads in the block
    #[arg(long, default_value = "1024", value_parser = lesson::size)]
    size: usize,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let n = args.size;
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;

    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;

    let h_a = lesson::random(n, 1);
    let h_b = lesson::random(n, 2);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    // ANCHOR: config
    let config = LaunchConfig {
        grid_dim: (1, 1, 1),
        block_dim: (n as u32, 1, 1),
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: config
    println!("Launch: 1 block of {}", counted(n as u32, "thread"));

    let len = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: the arguments match the kernel's, and each buffer has n elements.
    // The guard keeps i below n. Each thread writes only its own element.
    unsafe { launch.launch(config) }?;

    let h_out = stream.clone_dtoh(&d_out)?;
    lesson::verify(&h_out, |i| h_a[i] + h_b[i])?;
    println!("All results match the CPU's ({} checked).", commas(n));
    Ok(())
}

//! Chapter 2: every thread says who it is, and which element is its own.

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas, counted};

/// Each thread prints a line, and a GPU's buffer for them is small.
const MOST_LINES: usize = 4096;

/// Prints each thread's index from inside the kernel.
#[derive(Parser)]
struct Args {
    /// Elements in the array
    #[arg(long, default_value = "12", value_parser = lesson::size)]
    size: usize,
    /// Threads in each block
    #[arg(long, default_value = "4", value_parser = lesson::block_size)]
    block_size: u32,
    /// Make the mistake: index with threadIdx.x alone
    #[arg(long)]
    forget_block: bool,
}

fn main() -> Result<()> {
    let Args { size: n, block_size, forget_block } = lesson::args();
    ensure!(n <= MOST_LINES, "each thread prints, so the size is at most 4,096");
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);

    let source = include_str!("../kernels/indexing.cu");
    let ptx = first_kernel::compile("kernels/indexing.cu", source)?;
    let name = if forget_block { "forget_block" } else { "who_am_i" };
    let kernel = ctx.load_module(ptx)?.load_function(name)?;

    // ANCHOR: shape
    let blocks = (n as u32).div_ceil(block_size);
    let config = LaunchConfig {
        grid_dim: (blocks, 1, 1),      // gridDim.x in the kernel
        block_dim: (block_size, 1, 1), // blockDim.x in the kernel
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: shape
    let threads = counted(block_size, "thread");
    println!("Launch: {} of {threads}", counted(blocks, "block"));

    // ANCHOR: launch
    // -1 marks an element that no thread has written.
    let mut d_out = stream.clone_htod(&vec![-1i32; n])?;
    let len = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&mut d_out).arg(&len);
    // SAFETY: both kernels take an int buffer and its length, and stay inside
    // it. `forget_block` breaks one promise on purpose: its threads share
    // elements.
    unsafe { launch.launch(config) }?;

    // The driver prints the kernel's lines when the host waits.
    stream.synchronize()?;
    // ANCHOR_END: launch

    let h_out = stream.clone_dtoh(&d_out)?;
    println!("First results: {:?}", &h_out[..n.min(12)]);
    lesson::verify(&h_out, |i| i as i32)?;
    println!("All results match the CPU's ({} checked).", commas(n));
    Ok(())
}

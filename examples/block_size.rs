//! Chapter 4: an addition, timed with blocks of many sizes.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute::*;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas, counted};
use first_kernel::timing::Bench;

/// Times the same addition with different block sizes.
#[derive(Parser)]
struct Args {
    /// Elements in each array [default: 50,000,000 on a GPU]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Try only this number of threads in each block
    #[arg(long, value_parser = lesson::block_size)]
    block_size: Option<u32>,
    /// Timed runs for each block size
    #[arg(long, default_value = "10", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "block_size", args.repeats)?;
    let n = bench.size(args.size, 50_000_000);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;

    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;
    let h_a = lesson::random(n, 1);
    let h_b = lesson::random(n, 2);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;

    let warp = ctx.attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE)? as u32;
    let sms = ctx.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let max_threads =
        ctx.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
    if !first_kernel::is_simulator(&ctx) {
        bench.section("The card");
        bench.count("multiprocessors", sms as usize, "");
        bench.count("room on each", max_threads as usize, "threads");
    }

    let block_sizes = match args.block_size {
        Some(chosen) => vec![chosen],
        None => vec![8, 32, 64, 100, 128, 256, 512, 768, 1024],
    };
    for block_size in block_sizes {
        // ANCHOR: round_up
        let blocks = (n as u32).div_ceil(block_size);
        let spare = blocks * block_size - n as u32;
        // ANCHOR_END: round_up
        let config = LaunchConfig {
            grid_dim: (blocks, 1, 1),
            block_dim: (block_size, 1, 1),
            shared_mem_bytes: 0,
        };
        bench.section(format!("Blocks of {}", counted(block_size, "thread")));
        let grid = format!("{}, {spare} spare", counted(blocks, "block"));
        println!("  {} elements: {grid}", commas(n));

        let resident = kernel
            .occupancy_max_active_blocks_per_multiprocessor(block_size, 0, None)?;
        let warps = resident * block_size.div_ceil(warp);
        let occupancy = f64::from(warps * warp) / f64::from(max_threads);
        bench.count("occupancy", (100.0 * occupancy).round() as usize, "%");

        let mut d_out = stream.alloc_zeros::<f32>(n)?;
        let len = n as i32;
        bench.events("kernel alone", &stream, || {
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            // SAFETY: the arguments match the kernel's, and each buffer has n
            // elements. The guard keeps i below n, whatever the block size.
            // Each thread writes only its own element.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        lesson::verify(&stream.clone_dtoh(&d_out)?, |i| h_a[i] + h_b[i])?;
    }
    bench.finish();
    Ok(())
}

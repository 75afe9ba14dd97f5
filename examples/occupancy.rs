//! Chapter 4: a kernel that waits for memory, timed with blocks of many sizes.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute::*;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// Links that each thread follows.
const HOPS: usize = 64;
/// How far ahead a link points: so far that the caches are of little help.
const JUMP: usize = 800_000;

/// Times a chain of dependent loads with different block sizes.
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
    let mut bench = Bench::start(&ctx, "occupancy", args.repeats)?;
    let n = bench.size(args.size, 50_000_000);
    lesson::require_memory(&ctx, 2 * n * size_of::<i32>())?;

    let source = include_str!("../kernels/follow.cu");
    let ptx = first_kernel::compile("kernels/follow.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("follow")?;
    let h_next: Vec<i32> = (0..n).map(|i| ((i + JUMP) % n) as i32).collect();
    let d_next = stream.clone_htod(&h_next)?;

    // ANCHOR: limit
    let max_threads =
        ctx.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
    let max_warps = max_threads as u32 / 32;
    // ANCHOR_END: limit

    let block_sizes = match args.block_size {
        Some(chosen) => vec![chosen],
        None => vec![16, 32, 48, 64, 256, 768, 1024],
    };
    for block_size in block_sizes {
        bench.section(format!("Blocks of {}", counted(block_size, "thread")));

        // ANCHOR: occupancy
        let resident_blocks = kernel
            .occupancy_max_active_blocks_per_multiprocessor(block_size, 0, None)?;
        let resident_warps = resident_blocks * block_size.div_ceil(32);
        let occupancy = 100 * resident_warps / max_warps;
        // ANCHOR_END: occupancy
        let resident_threads = resident_blocks * block_size;
        bench.count("occupancy", occupancy as usize, "%");
        bench.count("resident threads", resident_threads as usize, "");

        let config = LaunchConfig {
            grid_dim: ((n as u32).div_ceil(block_size), 1, 1),
            block_dim: (block_size, 1, 1),
            shared_mem_bytes: 0,
        };
        let mut d_out = stream.alloc_zeros::<i32>(n)?;
        let hops = HOPS as i32;
        let len = n as i32;
        bench.clock("kernel alone", || {
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_next).arg(&mut d_out).arg(&hops).arg(&len);
            // SAFETY: the arguments match the kernel's, and each buffer has n
            // elements. The guard keeps i below n, and every link is below n.
            // Each thread writes only its own element.
            unsafe { launch.launch(config) }?;
            stream.synchronize()?;
            Ok(())
        })?;

        let h_out = stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| ((i + HOPS * JUMP) % n) as i32)?;
    }
    bench.finish();
    Ok(())
}

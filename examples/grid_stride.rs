//! Chapter 13: the same sums, divided among the threads in different orders.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute::*;
use first_kernel::cudarc::driver::{CudaSlice, LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// Adds 50 million elements with strided access, with a chunk for each thread, and
/// with a grid-stride loop.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
}

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let block_size = flags.block_size;
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "grid_stride", flags.repeats)?;
    let n = bench.size(flags.size, 50_000_000);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
    println!("Each row adds {}.", counted(n, "element"));

    let source = include_str!("../kernels/grid_stride.cu");
    let ptx = first_kernel::compile("kernels/grid_stride.cu", source)?;
    let module = ctx.load_module(ptx)?;

    let h_a = lesson::random(n, 1);
    let h_b = lesson::random(n, 2);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;
    let len = n as i32;

    bench.section("One element a thread");
    let kernel = module.load_function("add_strided")?;
    for stride in [1i32, 2, 4, 8, 16] {
        let threads = n.div_ceil(stride as usize);
        let config = lesson::one_thread_each(threads, block_size);
        bench.events(&format!("stride {stride}"), &stream, || {
            // One launch leaves gaps, and the others fill them.
            for first in 0..stride {
                let mut launch = stream.launch_builder(&kernel);
                launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
                launch.arg(&first).arg(&stride);
                // SAFETY: three buffers of n floats and three ints. The guard
                // tests the element's index, and each thread has a different one.
                unsafe { launch.launch(config) }?;
            }
            Ok(())
        })?;
        check_and_clear(&h_a, &h_b, &mut d_out)?;
    }

    let sms = ctx.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as u32;
    let loops = [
        ("A chunk for each thread", "add_chunks", vec![8]),
        ("A grid-stride loop", "add_grid_stride", vec![1, 2, 4, 8, 32]),
    ];
    for (title, name, grids) in loops {
        bench.section(title);
        let kernel = module.load_function(name)?;
        for blocks_per_sm in grids {
            // ANCHOR: shape
            let config = LaunchConfig {
                grid_dim: (sms * blocks_per_sm, 1, 1), // does not depend on n
                block_dim: (block_size, 1, 1),
                shared_mem_bytes: 0,
            };
            // ANCHOR_END: shape
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            let label = counted(blocks_per_sm, "block") + " per SM";
            bench.events(&label, &stream, || {
                // SAFETY: the loop's test is the guard. Whatever the grid, each
                // element below n belongs to exactly one thread.
                unsafe { launch.launch(config) }?;
                Ok(())
            })?;
            check_and_clear(&h_a, &h_b, &mut d_out)?;
        }
    }
    bench.finish();
    Ok(())
}

/// Clears the output, so that one kernel's results cannot hide another's bug.
fn check_and_clear(
    h_a: &[f32],
    h_b: &[f32],
    d_out: &mut CudaSlice<f32>,
) -> Result<()> {
    let stream = d_out.stream().clone();
    let h_out = stream.clone_dtoh(d_out)?;
    lesson::verify(&h_out, |i| h_a[i] + h_b[i])?;
    stream.memset_zeros(d_out)?;
    Ok(())
}

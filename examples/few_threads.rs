//! Chapter 3: one thread for each SM is far too few.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute::*;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas};
use first_kernel::timing::Bench;

/// Times an addition with a thread for each SM, and with one for each element.
#[derive(Parser)]
struct Args {
    /// Elements in each array [default: 10,000,000 on a GPU]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
}

const REPEATS: usize = 5;

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "few_threads", REPEATS)?;
    let n = bench.size(args.size, 10_000_000);
    lesson::require_memory(&ctx, 4 * n * size_of::<f32>())?;

    let source = include_str!("../kernels/few_threads.cu");
    let ptx = first_kernel::compile("kernels/few_threads.cu", source)?;
    let add_chunks = ctx.load_module(ptx)?.load_function("add_chunks")?;
    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let vector_add = ctx.load_module(ptx)?.load_function("vector_add")?;

    let h_a = lesson::random(n, 1);
    let h_b = lesson::random(n, 2);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let len = n as i32;
    bench.section(format!("Adding {} elements", commas(n)));

    // ANCHOR: few
    let sms = ctx.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as u32;
    let chunk = (n as u32).div_ceil(sms) as i32;
    let config = LaunchConfig {
        grid_dim: (sms, 1, 1),
        block_dim: (1, 1, 1),
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: few
    let mut d_out = stream.alloc_zeros::<f32>(n)?;
    let few = bench.events("a thread for each SM", &stream, || {
        let mut launch = stream.launch_builder(&add_chunks);
        launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len).arg(&chunk);
        // SAFETY: the kernel takes three float buffers and two ints. It stays
        // below n, each buffer has n elements, and no two chunks overlap.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;
    lesson::verify(&stream.clone_dtoh(&d_out)?, |i| h_a[i] + h_b[i])?;

    let config = LaunchConfig {
        grid_dim: ((n as u32).div_ceil(256), 1, 1),
        block_dim: (256, 1, 1),
        shared_mem_bytes: 0,
    };
    let mut d_out = stream.alloc_zeros::<f32>(n)?;
    let many = bench.events("a thread for each element", &stream, || {
        let mut launch = stream.launch_builder(&vector_add);
        launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
        // SAFETY: the kernel takes three float buffers and an int. It stays
        // below n, each buffer has n elements, and each has one thread.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;
    lesson::verify(&stream.clone_dtoh(&d_out)?, |i| h_a[i] + h_b[i])?;

    bench.figure("speed-up from more threads", few / many, "times");
    bench.finish();
    Ok(())
}

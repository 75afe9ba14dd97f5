//! Appendix A: how short can a launch and its wait be?

use anyhow::{Context, Result};
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUgraphInstantiate_flags;
use first_kernel::cudarc::driver::sys::CUstreamCaptureMode::*;
use first_kernel::cudarc::driver::{CudaSlice, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// Times launch and wait on a million elements in three ways, beside a launch with
/// nothing to do.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
    /// Timed runs of each way
    #[arg(long, default_value = "2000", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let Args { flags, repeats } = lesson::args();
    let ctx = first_kernel::open()?;
    // SAFETY: every buffer is used on one stream, which keeps its work in order.
    unsafe { ctx.disable_event_tracking() };
    let stream = ctx.new_stream()?; // the default stream cannot be captured
    let mut bench = Bench::start(&ctx, "launch", repeats)?;
    let n = bench.size(flags.size, 1_000_000);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;

    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let scalar = ctx.load_module(ptx)?.load_function("vector_add")?;
    let source = include_str!("../kernels/vector_add4.cu");
    let ptx = first_kernel::compile("kernels/vector_add4.cu", source)?;
    let wide = ctx.load_module(ptx)?.load_function("vector_add4")?;

    let h_a = lesson::random(n, 1);
    let h_b = lesson::random(n, 2);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;
    bench.section(counted(n, "element"));

    // ANCHOR: floor
    // One block, told that there are no elements: every thread fails the guard.
    let one_block = lesson::one_thread_each(1, flags.block_size);
    bench.clock("nothing to add", || {
        let mut launch = stream.launch_builder(&scalar);
        launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&0i32);
        // SAFETY: the kernel takes three float buffers and an int. With a length
        // of 0, no thread touches memory.
        unsafe { launch.launch(one_block) }?;
        stream.synchronize()?;
        Ok(())
    })?;
    // ANCHOR_END: floor

    let len = n as i32;
    let one_each = lesson::one_thread_each(n, flags.block_size);
    let four_each = lesson::one_thread_each(n.div_ceil(4), flags.block_size);
    let kernels =
        [("vector_add", &scalar, one_each), ("vector_add4", &wide, four_each)];
    for (name, kernel, config) in kernels {
        bench.clock(name, || {
            let mut launch = stream.launch_builder(kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            // SAFETY: both kernels take three float buffers and an int. Each
            // buffer has `len` elements, and is a whole allocation, so it is
            // aligned for `float4`. No two threads write the same element.
            unsafe { launch.launch(config) }?;
            stream.synchronize()?;
            Ok(())
        })?;
        check_and_clear(&h_a, &h_b, &mut d_out)?;
    }

    stream.begin_capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    let mut launch = stream.launch_builder(&wide);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: this is the last launch above, with the same buffers. They outlive
    // the graph, which is made after them and so is dropped first.
    let queued = unsafe { launch.launch(four_each) };
    // End the capture even if that failed, or the stream stays in it.
    let captured = stream.end_capture(CUgraphInstantiate_flags(0));
    queued?;
    let graph = captured?.context("nothing was captured")?;
    bench.clock("vector_add4, as a graph", || {
        graph.launch()?;
        stream.synchronize()?;
        Ok(())
    })?;
    check_and_clear(&h_a, &h_b, &mut d_out)?;

    bench.finish();
    Ok(())
}

/// Clears the output, so that the next kernel is checked on its own results.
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

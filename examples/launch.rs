//! Appendix A: how short can a launch and its wait be?

use anyhow::{Context, Result};
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUgraphInstantiate_flags;
use first_kernel::cudarc::driver::sys::CUstreamCaptureMode::*;
use first_kernel::cudarc::driver::{CudaSlice, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// Times launch and wait in three ways, beside a launch with nothing to do.
#[derive(Parser)]
struct Args {
    /// Elements in each array [default: 1,000,000 on a GPU]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Threads in each block
    #[arg(long, default_value = "256", value_parser = lesson::block_size)]
    block_size: u32,
    /// Timed runs of each way
    #[arg(long, default_value = "2000", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    // SAFETY: every buffer is used on one stream, which keeps its work in order.
    unsafe { ctx.disable_event_tracking() };
    let stream = ctx.new_stream()?; // the default stream cannot be captured
    let mut bench = Bench::start(&ctx, "launch", args.repeats)?;
    let n = bench.sizes(args.size, &[1_000_000])[0];
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;

    let load = |name: &str, source| {
        let ptx = first_kernel::compile(&format!("kernels/{name}.cu"), source)?;
        anyhow::Ok(ctx.load_module(ptx)?.load_function(name)?)
    };
    let scalar = load("vector_add", include_str!("../kernels/vector_add.cu"))?;
    let wide = load("vector_add4", include_str!("../kernels/vector_add4.cu"))?;

    let (h_a, h_b) = (lesson::random(n, 1), lesson::random(n, 2));
    let (d_a, d_b) = (stream.clone_htod(&h_a)?, stream.clone_htod(&h_b)?);
    let mut d_out = stream.alloc_zeros::<f32>(n)?;
    let queue = |kernel, threads, len: i32, d_out: &mut CudaSlice<f32>| {
        let mut launch = stream.launch_builder(kernel);
        launch.arg(&d_a).arg(&d_b).arg(d_out).arg(&len);
        // SAFETY: as in chapter 8; `len` is never more than the buffers hold.
        unsafe { launch.launch(lesson::one_thread_each(threads, args.block_size)) }
    };
    // Clearing the output means that no way can pass on another's results.
    let check = |d_out: &mut CudaSlice<f32>| {
        lesson::verify(&stream.clone_dtoh(&*d_out)?, |i| h_a[i] + h_b[i])?;
        anyhow::Ok(stream.memset_zeros(d_out)?)
    };
    let (len, quarter) = (n as i32, n.div_ceil(4));
    bench.section(counted(n, "element"));

    // ANCHOR: floor
    // One block, told that there are no elements: every thread fails the guard.
    bench.clock("nothing to add", || {
        queue(&scalar, 1, 0, &mut d_out)?;
        Ok(stream.synchronize()?)
    })?;
    // ANCHOR_END: floor

    for (name, kernel, threads) in
        [("vector_add", &scalar, n), ("vector_add4", &wide, quarter)]
    {
        bench.clock(name, || {
            queue(kernel, threads, len, &mut d_out)?;
            Ok(stream.synchronize()?)
        })?;
        check(&mut d_out)?;
    }

    stream.begin_capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    let queued = queue(&wide, quarter, len, &mut d_out);
    let graph = stream.end_capture(CUgraphInstantiate_flags(0));
    queued?;
    let graph = graph?.context("nothing was captured")?;
    bench.clock("vector_add4, as a graph", || {
        graph.launch()?;
        Ok(stream.synchronize()?)
    })?;
    check(&mut d_out)?;

    bench.finish();
    Ok(())
}

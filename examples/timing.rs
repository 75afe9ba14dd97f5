//! Chapter 7: three ways to time one kernel, of which the first is wrong.

// ANCHOR: imports
use std::time::Instant;

use anyhow::Result;
use first_kernel::cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT;
use first_kernel::cudarc::driver::{CudaStream, PushKernelArg};
// ANCHOR_END: imports

use clap::Parser;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// Times an addition of a million elements, and of 50 million, in the wrong way
/// and in the right ways.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
}

// ANCHOR: no_wait
/// Wrong: the kernel may not have begun when this clock stops.
fn time_without_waiting(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}
// ANCHOR_END: no_wait

// ANCHOR: wait
/// The milliseconds that the host waits for what `work` puts on `stream`.
fn time_on_host(
    stream: &CudaStream,
    work: impl FnOnce() -> Result<()>,
) -> Result<f64> {
    stream.synchronize()?; // earlier work must not be counted
    let start = Instant::now();
    work()?;
    stream.synchronize()?; // all of this work must be counted
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}
// ANCHOR_END: wait

// ANCHOR: events
/// The milliseconds that the device takes for what `work` puts on `stream`.
fn time_on_device(
    stream: &CudaStream,
    work: impl FnOnce() -> Result<()>,
) -> Result<f64> {
    let start = stream.record_event(Some(CU_EVENT_DEFAULT))?;
    work()?;
    let end = stream.record_event(Some(CU_EVENT_DEFAULT))?;
    let milliseconds = start.elapsed_ms(&end)?; // waits for `end`
    Ok(f64::from(milliseconds))
}
// ANCHOR_END: events

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "timing", flags.repeats)?;
    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;

    for n in bench.sizes(flags.size, &[1_000_000, 50_000_000]) {
        lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
        let h_a = lesson::random(n, 1);
        let h_b = lesson::random(n, 2);
        let d_a = stream.clone_htod(&h_a)?;
        let d_b = stream.clone_htod(&h_b)?;
        let mut d_out = stream.alloc_zeros::<f32>(n)?;
        stream.synchronize()?;
        let config = lesson::one_thread_each(n, flags.block_size);
        let len = n as i32;

        // ANCHOR: add
        let mut add = || -> Result<()> {
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            // SAFETY: the kernel takes three float buffers and an int. Each
            // buffer has `len` elements, and each thread writes only its own.
            unsafe { launch.launch(config) }?;
            Ok(())
        };
        // ANCHOR_END: add

        bench.section(counted(n, "element"));
        bench.once("first launch and wait", || {
            add()?;
            stream.synchronize()?;
            Ok(())
        })?;
        bench.sampled("launch, no wait (wrong)", || {
            stream.synchronize()?; // or the launches would fill the queue
            time_without_waiting(&mut add)
        })?;
        bench.sampled("launch and wait", || time_on_host(&stream, &mut add))?;
        bench
            .sampled("between two events", || time_on_device(&stream, &mut add))?;

        let h_out = stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| h_a[i] + h_b[i])?;
    }
    bench.finish();
    Ok(())
}

//! Chapter 7: four ways to time one kernel, and four different answers.

use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// Times an addition of a million elements, and of 50 million, in the wrong way
/// and in the right ways.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
}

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
        let config = lesson::one_thread_each(n, flags.block_size);
        let len = n as i32;
        let mut add = || {
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            // SAFETY: as in chapter 1. Launches on one stream run one after
            // another, so repeating this one is no race.
            unsafe { launch.launch(config) }
        };
        stream.synchronize()?;
        bench.section(counted(n, "element"));

        // ANCHOR: first
        bench.once("first launch and wait", || {
            add()?;
            stream.synchronize()?;
            Ok(())
        })?;
        // ANCHOR_END: first

        bench.sampled("launch, no wait (wrong)", || {
            // ANCHOR: no_wait
            let start = Instant::now();
            add()?;
            let elapsed = start.elapsed(); // the kernel may not even have begun
            // ANCHOR_END: no_wait
            stream.synchronize()?;
            Ok(elapsed.as_secs_f64() * 1e3)
        })?;

        bench.sampled("launch and wait", || {
            // ANCHOR: wait
            let start = Instant::now();
            add()?;
            stream.synchronize()?;
            let elapsed = start.elapsed();
            // ANCHOR_END: wait
            Ok(elapsed.as_secs_f64() * 1e3)
        })?;

        bench.sampled("between two events", || {
            // ANCHOR: events
            let start = stream.record_event(Some(CU_EVENT_DEFAULT))?;
            add()?;
            let end = stream.record_event(Some(CU_EVENT_DEFAULT))?;
            let milliseconds = start.elapsed_ms(&end)?; // waits for `end`
            // ANCHOR_END: events
            Ok(milliseconds.into())
        })?;

        lesson::verify(&stream.clone_dtoh(&d_out)?, |i| h_a[i] + h_b[i])?;
    }
    bench.finish();
    Ok(())
}

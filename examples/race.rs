//! Chapter 7: a benchmark of the CPU against the GPU, with the copies counted.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;
use rayon::prelude::*;

/// Compares the CPU with the GPU at adding a million elements, and 50 million.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
}

// ANCHOR: cpu
fn add_on_one_core(a: &[f32], b: &[f32], out: &mut [f32]) {
    for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
        *out = a + b;
    }
    black_box(out); // or the optimiser may drop a result that nothing reads
}

fn add_on_all_cores(a: &[f32], b: &[f32], out: &mut [f32]) {
    let share = out.len().div_ceil(rayon::current_num_threads());
    out.par_chunks_mut(share).enumerate().for_each(|(number, out)| {
        let first = number * share;
        add_on_one_core(&a[first..], &b[first..], out);
    });
}
// ANCHOR_END: cpu

// ANCHOR: times
struct Times {
    copy_in: Duration,
    launch_and_wait: Duration,
    copy_out: Duration,
    total: Duration,
}
// ANCHOR_END: times

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let start = Instant::now();
    let ctx = first_kernel::open()?;
    let opening = start.elapsed();
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "race", flags.repeats)?;
    // The simulator's times are never printed, so one run is enough there.
    let is_simulator = first_kernel::is_simulator(&ctx);
    let warm_ups = if is_simulator { 0 } else { 3 };
    let repeats = if is_simulator { 1 } else { flags.repeats };

    bench.section("Paid once");
    bench.figure("open the device", ms(opening), "ms");
    let kernel = bench.once("load the kernel", || {
        let source = include_str!("../kernels/vector_add.cu");
        let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
        let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;
        Ok(kernel)
    })?;

    for n in bench.sizes(flags.size, &[1_000_000, 50_000_000]) {
        lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
        let h_a = lesson::random(n, 1);
        let h_b = lesson::random(n, 2);
        let mut h_out = vec![0.0; n];
        let config = lesson::one_thread_each(n, flags.block_size);
        let len = n as i32;
        bench.section(counted(n, "element"));

        let one_core = bench.clock("CPU, one core", || {
            add_on_one_core(&h_a, &h_b, &mut h_out);
            Ok(())
        })?;
        check_and_clear(&h_a, &h_b, &mut h_out)?;
        let all_cores = bench.clock("CPU, all cores", || {
            add_on_all_cores(&h_a, &h_b, &mut h_out);
            Ok(())
        })?;
        check_and_clear(&h_a, &h_b, &mut h_out)?;

        let mut d_a = stream.alloc_zeros::<f32>(n)?;
        let mut d_b = stream.alloc_zeros::<f32>(n)?;
        let mut d_out = stream.alloc_zeros::<f32>(n)?;
        stream.synchronize()?;

        // ANCHOR: round_trip
        let mut round_trip = || -> Result<Times> {
            let start = Instant::now();

            stream.memcpy_htod(&h_a, &mut d_a)?;
            stream.memcpy_htod(&h_b, &mut d_b)?;
            stream.synchronize()?;
            let uploaded = Instant::now();

            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            // SAFETY: the kernel takes three float buffers and an int. Each
            // buffer has `len` elements, and each thread writes only its own.
            unsafe { launch.launch(config) }?;
            stream.synchronize()?;
            let added = Instant::now();

            stream.memcpy_dtoh(&d_out, &mut h_out)?;
            stream.synchronize()?;
            let end = Instant::now();

            Ok(Times {
                copy_in: uploaded - start,
                launch_and_wait: added - uploaded,
                copy_out: end - added,
                total: end - start,
            })
        };
        // ANCHOR_END: round_trip

        bench.once("first round trip", &mut round_trip)?;

        // ANCHOR: median
        for _ in 0..warm_ups {
            round_trip()?;
        }
        let mut runs = Vec::new();
        for _ in 0..repeats {
            runs.push(round_trip()?);
        }
        runs.sort_by_key(|run| run.total);
        let median = &runs[runs.len() / 2];
        // ANCHOR_END: median
        check_and_clear(&h_a, &h_b, &mut h_out)?;

        let total = ms(median.total);
        bench.figure("copy in", ms(median.copy_in), "ms");
        bench.figure("launch and wait", ms(median.launch_and_wait), "ms");
        bench.figure("copy out", ms(median.copy_out), "ms");
        bench.figure("round trip", total, "ms");

        stream.memset_zeros(&mut d_out)?;
        let alone = bench.events("kernel alone", &stream, || {
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            // SAFETY: the same kernel, buffers and length as in `round_trip`.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        stream.memcpy_dtoh(&d_out, &mut h_out)?;
        stream.synchronize()?;
        check_and_clear(&h_a, &h_b, &mut h_out)?;

        let speed_ups = [
            ("kernel's speed-up over one core", one_core / alone),
            ("one core's speed-up over round trip", total / one_core),
            ("all cores' speed-up over round trip", total / all_cores),
        ];
        for (label, speed_up) in speed_ups {
            bench.figure(label, speed_up, "times");
        }
        let percent = 100.0 * alone / total;
        bench.figure("kernel's share of the round trip", percent, "%");
    }
    bench.finish();
    Ok(())
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// Clears the output, so that the next method is checked on its own results.
fn check_and_clear(h_a: &[f32], h_b: &[f32], h_out: &mut [f32]) -> Result<()> {
    lesson::verify(h_out, |i| h_a[i] + h_b[i])?;
    h_out.fill(0.0);
    Ok(())
}

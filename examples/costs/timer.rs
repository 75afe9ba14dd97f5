//! Times each kernel of kernels/costs.cu, and checks its results.

use std::sync::Arc;

use anyhow::{Result, ensure};
use first_kernel::cudarc::driver::{
    CudaContext, CudaModule, CudaStream, PushKernelArg,
};
use first_kernel::lesson::{self, commas, counted};
use first_kernel::timing::Bench;

use crate::cpu::{self, DIMENSIONS, SAMPLES};

/// The kernels size their shared memory for this, as `BLOCK`.
const BLOCK_SIZE: u32 = 256;

/// The kernels index the samples with an `int`.
const MOST_THREADS: usize = i32::MAX as usize / SAMPLES;

pub fn time_kernels(
    bench: &mut Bench,
    ctx: &Arc<CudaContext>,
    n: usize,
) -> Result<()> {
    ensure!(n <= MOST_THREADS, "a size is at most {} here", commas(MOST_THREADS));
    lesson::require_memory(ctx, n * (SAMPLES + 1) * size_of::<u32>())?;

    let stream = ctx.default_stream();
    let source = include_str!("../../kernels/costs.cu");
    let ptx = first_kernel::compile("kernels/costs.cu", source)?;
    let module = ctx.load_module(ptx)?;
    println!("Each launch has {}.", counted(n, "thread"));

    bench.section("Sectors");
    time_nearest(bench, &stream, &module, n)?;

    bench.section("Divergence");
    let h_x = lesson::random(n, 3);
    let walks = [
        ("walk_alternate", cpu::walks(&h_x, 1)),
        ("walk_by_warp", cpu::walks(&h_x, 32)),
    ];
    let ratio = time_pair(bench, &stream, &module, &h_x, walks)?;
    bench.figure("alternate over by warp", ratio, "times");

    bench.section("Local and shared memory");
    time_digits(bench, &stream, &module, n)?;

    bench.section("Precision");
    let h_x = lesson::random(n, 5);
    let settlings = [
        ("settle_double", cpu::settled_in_double(&h_x)),
        ("settle_float", cpu::settled_in_float(&h_x)),
    ];
    let ratio = time_pair(bench, &stream, &module, &h_x, settlings)?;
    bench.figure("double over float", ratio, "times");
    Ok(())
}

fn time_nearest(
    bench: &Bench,
    stream: &Arc<CudaStream>,
    module: &Arc<CudaModule>,
    n: usize,
) -> Result<()> {
    let by_point = lesson::random(n * DIMENSIONS, 1);
    // ANCHOR: reorder
    let mut by_coordinate = vec![0.0; n * DIMENSIONS];
    for i in 0..n {
        for d in 0..DIMENSIONS {
            by_coordinate[d * n + i] = by_point[i * DIMENSIONS + d];
        }
    }
    // ANCHOR_END: reorder
    let h_query = lesson::random(DIMENSIONS, 2);
    let expected = cpu::distances(&by_point, &h_query);

    let d_query = stream.clone_htod(&h_query)?;
    let config = lesson::one_thread_each(n, BLOCK_SIZE);
    let len = n as i32;
    let versions =
        [("nearest_by_point", by_point), ("nearest_by_coordinate", by_coordinate)];
    let mut times = Vec::new();
    for (name, h_points) in versions {
        let kernel = module.load_function(name)?;
        let d_points = stream.clone_htod(&h_points)?;
        let mut d_out = stream.alloc_zeros::<f32>(n)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_points).arg(&d_query).arg(&mut d_out).arg(&len);
        let ms = bench.events(name, stream, || {
            // SAFETY: both kernels take three float buffers and an int. They read
            // n * DIMENSIONS floats of the points, and DIMENSIONS of the query.
            // Thread i writes only element i, and only if i < n.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        times.push(ms);
        let h_out = stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| expected[i])?;
    }
    bench.figure("by point over by coordinate", times[0] / times[1], "times");
    Ok(())
}

fn time_digits(
    bench: &Bench,
    stream: &Arc<CudaStream>,
    module: &Arc<CudaModule>,
    n: usize,
) -> Result<()> {
    let mut generator = fastrand::Rng::with_seed(4);
    let mut h_samples = vec![0u32; n * SAMPLES];
    for sample in &mut h_samples {
        *sample = generator.u32(..);
    }
    let expected = cpu::commonest_digits(&h_samples, n);

    let d_samples = stream.clone_htod(&h_samples)?;
    let config = lesson::one_thread_each(n, BLOCK_SIZE);
    let len = n as i32;
    let mut times = Vec::new();
    for name in ["digits_local", "digits_by_thread", "digits_by_digit"] {
        let kernel = module.load_function(name)?;
        let mut d_out = stream.alloc_zeros::<i32>(n)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_samples).arg(&mut d_out).arg(&len);
        let ms = bench.events(name, stream, || {
            // SAFETY: each kernel takes an unsigned buffer, an int buffer and an int.
            // It reads n * SAMPLES samples, and has counters for BLOCK_SIZE threads.
            // Thread i writes only element i, and only if i < n.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        times.push(ms);
        let h_out = stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| expected[i])?;
    }
    bench.figure("local over by digit", times[0] / times[2], "times");
    bench.figure("by thread over by digit", times[1] / times[2], "times");
    Ok(())
}

/// Two kernels that turn each element of `h_x` into one result, and what each
/// should give. It returns the first one's time over the second's.
fn time_pair(
    bench: &Bench,
    stream: &Arc<CudaStream>,
    module: &Arc<CudaModule>,
    h_x: &[f32],
    versions: [(&str, Vec<f32>); 2],
) -> Result<f64> {
    let n = h_x.len();
    let d_x = stream.clone_htod(h_x)?;
    let config = lesson::one_thread_each(n, BLOCK_SIZE);
    let len = n as i32;
    let mut times = Vec::new();
    for (name, expected) in versions {
        let kernel = module.load_function(name)?;
        let mut d_out = stream.alloc_zeros::<f32>(n)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_x).arg(&mut d_out).arg(&len);
        let ms = bench.events(name, stream, || {
            // SAFETY: both kernels take two float buffers and an int. Each buffer
            // has n elements. Thread i uses only element i, and only if i < n.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        times.push(ms);
        let h_out = stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| expected[i])?;
    }
    Ok(times[0] / times[1])
}

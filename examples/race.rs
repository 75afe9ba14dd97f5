//! Chapter 7: the CPU against the GPU, with every part of the job on the clock.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg,
};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;
use rayon::prelude::*;

/// Races the CPU against the GPU at adding a million elements, and 50 million.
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

/// Chapter 1's kernel, with three buffers of one length.
struct Gpu {
    stream: Arc<CudaStream>,
    kernel: CudaFunction,
    config: LaunchConfig,
    d_a: CudaSlice<f32>,
    d_b: CudaSlice<f32>,
    d_out: CudaSlice<f32>,
}

impl Gpu {
    /// # Safety
    /// `kernel` must be `vector_add`.
    unsafe fn new(
        stream: &Arc<CudaStream>,
        kernel: &CudaFunction,
        n: usize,
        block_size: u32,
    ) -> Result<Self> {
        ensure!(i32::try_from(n).is_ok(), "an `int` cannot count {n} elements");
        Ok(Self {
            stream: stream.clone(),
            kernel: kernel.clone(),
            config: lesson::one_thread_each(n, block_size),
            d_a: stream.alloc_zeros(n)?,
            d_b: stream.alloc_zeros(n)?,
            d_out: stream.alloc_zeros(n)?,
        })
    }

    // ANCHOR: steps
    fn copy_in(&mut self, h_a: &Vec<f32>, h_b: &Vec<f32>) -> Result<()> {
        self.stream.memcpy_htod(h_a, &mut self.d_a)?;
        self.stream.memcpy_htod(h_b, &mut self.d_b)?;
        Ok(())
    }

    fn launch(&mut self) -> Result<()> {
        let len = self.d_out.len() as i32;
        let mut launch = self.stream.launch_builder(&self.kernel);
        launch.arg(&self.d_a).arg(&self.d_b).arg(&mut self.d_out).arg(&len);
        // SAFETY: as in chapter 1. The stream runs the copies first, so the
        // kernel never sees a half-filled buffer.
        unsafe { launch.launch(self.config) }?;
        Ok(())
    }

    fn copy_out(&self, h_out: &mut Vec<f32>) -> Result<()> {
        self.stream.memcpy_dtoh(&self.d_out, h_out)?;
        Ok(())
    }
    // ANCHOR_END: steps
}

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let start = Instant::now();
    let ctx = first_kernel::open()?;
    let opening = start.elapsed();
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "race", flags.repeats)?;

    bench.section("Paid once");
    bench.figure("open the device", opening.as_secs_f64() * 1e3, "ms");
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

        let mut gpu = bench.once("first round trip, with allocation", || {
            // SAFETY: the kernel is `vector_add`.
            let mut gpu =
                unsafe { Gpu::new(&stream, &kernel, n, flags.block_size) }?;
            gpu.copy_in(&h_a, &h_b)?;
            gpu.launch()?;
            gpu.copy_out(&mut h_out)?;
            stream.synchronize()?;
            Ok(gpu)
        })?;
        check_and_clear(&h_a, &h_b, &mut h_out)?;
        stream.memset_zeros(&mut gpu.d_out)?;

        // ANCHOR: parts
        bench.clock("copy in", || {
            gpu.copy_in(&h_a, &h_b)?;
            stream.synchronize()?;
            Ok(())
        })?;
        bench.clock("launch and wait", || {
            gpu.launch()?;
            stream.synchronize()?;
            Ok(())
        })?;
        let alone = bench.events("kernel alone", &stream, || gpu.launch())?;
        bench.clock("copy out", || {
            gpu.copy_out(&mut h_out)?;
            stream.synchronize()?;
            Ok(())
        })?;
        // ANCHOR_END: parts
        check_and_clear(&h_a, &h_b, &mut h_out)?;
        stream.memset_zeros(&mut gpu.d_out)?;

        // ANCHOR: whole
        let whole = bench.clock("round trip", || {
            gpu.copy_in(&h_a, &h_b)?;
            gpu.launch()?;
            gpu.copy_out(&mut h_out)?;
            stream.synchronize()?;
            Ok(())
        })?;
        // ANCHOR_END: whole
        check_and_clear(&h_a, &h_b, &mut h_out)?;

        let percent = 100.0 * alone / whole;
        bench.figure("one core over kernel alone", one_core / alone, "times");
        bench.figure("round trip over one core", whole / one_core, "times");
        bench.figure("round trip over all cores", whole / all_cores, "times");
        bench.figure("kernel's share of the round trip", percent, "%");
    }
    bench.finish();
    Ok(())
}

/// Clearing the output means that no part can pass on another's results.
fn check_and_clear(h_a: &[f32], h_b: &[f32], h_out: &mut [f32]) -> Result<()> {
    lesson::verify(h_out, |i| h_a[i] + h_b[i])?;
    h_out.fill(0.0);
    Ok(())
}

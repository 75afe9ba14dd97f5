//! Yours to change, together with kernels/scratch.cu. No test depends on them.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::lesson::{self, commas};

/// What the kernel should compute. Change it when you change the kernel.
fn expected(a: f32, b: f32) -> f32 {
    a + b
}

/// Runs kernels/scratch.cu and compares it with `expected`.
#[derive(Parser)]
struct Args {
    /// Elements in each array
    #[arg(long, default_value = "1,003", value_parser = lesson::size)]
    size: usize,
    /// Threads in each block
    #[arg(long, default_value = "256", value_parser = lesson::block_size)]
    block_size: u32,
}

fn main() -> Result<()> {
    let Args { size: n, block_size } = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;

    // `source_text` copes with whatever encoding your editor saves in.
    let source = first_kernel::source_text(include_bytes!("../kernels/scratch.cu"));
    let ptx = first_kernel::compile("kernels/scratch.cu", &source)?;
    let kernel = ctx.load_module(ptx)?.load_function("scratch")?;

    let h_a: Vec<f32> = (0..n).map(|i| i as f32).collect();
    let h_b: Vec<f32> = (0..n).map(|i| (2 * i + 1) as f32).collect();
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    let len = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: this promise is now yours. Keep the arguments in step with the
    // kernel's parameters, and the kernel within the buffers' n elements.
    unsafe { launch.launch(lesson::one_thread_each(n, block_size)) }?;

    let h_out = stream.clone_dtoh(&d_out)?;
    println!("First results: {:?}", &h_out[..n.min(5)]);
    lesson::verify(&h_out, |i| expected(h_a[i], h_b[i]))?;
    println!("All results match the CPU's ({} checked).", commas(n));
    Ok(())
}

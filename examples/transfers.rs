//! Chapter 6: two memories, and every way to copy between them.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas};

/// Follows one array of six elements to the device and back.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
    /// Make the mistake: check the host's array without copying back
    #[arg(long)]
    forget_download: bool,
}

fn show(label: &str, values: &[f32]) {
    println!("{label:<34}{:?}", &values[..values.len().min(6)]);
}

fn main() -> Result<()> {
    let Args { flags, forget_download } = lesson::args();
    let n = flags.size.unwrap_or(6);
    let block_size = flags.block_size;
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;

    // ANCHOR: upload
    let mut h_a: Vec<f32> = (1..=n).map(|i| i as f32).collect();
    let d_a = stream.clone_htod(&h_a)?;
    h_a.fill(0.5);

    show("h_a, changed after the upload", &h_a);
    show("d_a", &stream.clone_dtoh(&d_a)?);
    // ANCHOR_END: upload

    // ANCHOR: reuse
    let mut d_b = stream.clone_dtod(&d_a)?; // never leaves the device
    let half = n / 2;
    stream.memcpy_htod(&h_a[half..], &mut d_b.slice_mut(half..))?;
    show("d_b, second half replaced", &stream.clone_dtoh(&d_b)?);
    // ANCHOR_END: reuse

    let blocks = (n as u32).div_ceil(block_size);
    let config = LaunchConfig {
        grid_dim: (blocks, 1, 1),
        block_dim: (block_size, 1, 1),
        shared_mem_bytes: 0,
    };

    // ANCHOR: launch
    let mut h_out = vec![0.0f32; n];
    let mut d_out = stream.clone_htod(&h_out)?;

    let len = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: the arguments match the kernel's parameters. Each buffer has
    // n floats, and the kernel guards its index. No two threads share an element.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;
    show("h_out, after the kernel", &h_out);
    // ANCHOR_END: launch

    if !forget_download {
        // ANCHOR: download
        stream.memcpy_dtoh(&d_out, &mut h_out)?;
        show("h_out, after the download", &h_out);
        // ANCHOR_END: download
    }

    let a = |i: usize| (i + 1) as f32;
    lesson::verify(&h_out, |i| a(i) + if i < half { a(i) } else { 0.5 })?;
    println!("All results match the CPU's ({} checked).", commas(n));
    Ok(())
}

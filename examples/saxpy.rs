//! Chapter 6: update an array in place, and compare floats after an FMA.

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::lesson::{self, commas};

/// Computes y = a * x + y on the device, for a million elements.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
}

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let n = flags.size.unwrap_or(1_000_000);
    let block_size = flags.block_size;
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 2 * n * size_of::<f32>())?;
    let source = include_str!("../kernels/saxpy.cu");
    let ptx = first_kernel::compile("kernels/saxpy.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("saxpy")?;

    // ANCHOR: in_place
    let a = 2.7f32;
    let h_x = lesson::random(n, 1);
    let h_y = lesson::random(n, 2);
    let d_x = stream.clone_htod(&h_x)?;
    let mut d_y = stream.clone_htod(&h_y)?;

    let len = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&a).arg(&d_x).arg(&mut d_y).arg(&len);
    // SAFETY: `a` is an f32, as `float` demands. Updating y in place is no race,
    // because the one thread that reads y[i] is the one that writes it.
    unsafe { launch.launch(lesson::one_thread_each(n, block_size)) }?;
    let h_out = stream.clone_dtoh(&d_y)?;
    // ANCHOR_END: in_place

    // ANCHOR: exact
    let rounded_twice = |i: usize| a * h_x[i] + h_y[i];
    let differ: Vec<_> = (0..n).filter(|&i| h_out[i] != rounded_twice(i)).collect();
    // ANCHOR_END: exact
    let count = commas(differ.len());
    println!("Compared with a * x + y using ==: {count} of {} differ", commas(n));
    if let Some(&i) = differ.first() {
        println!("  element {i}: device {}, CPU {}", h_out[i], rounded_twice(i));
    }

    // ANCHOR: close
    for (i, device) in h_out.iter().enumerate() {
        let cpu = rounded_twice(i);
        let tolerance = 1e-6 * cpu.abs();
        ensure!((device - cpu).abs() <= tolerance, "element {i} is too far off");
    }
    // ANCHOR_END: close
    println!("Allowing one part in a million: none differ");

    // ANCHOR: fused
    lesson::verify(&h_out, |i| a.mul_add(h_x[i], h_y[i]))?;
    // ANCHOR_END: fused
    println!(
        "All results match the CPU's mul_add exactly ({} checked).",
        commas(n)
    );
    Ok(())
}

//! Chapter 7: errors that come at once, errors that come late, and one that
//! never comes.

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::CheckedKernel;
use first_kernel::cudarc::driver::{DriverError, LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas};

/// Makes three mistakes on purpose, and shows how each is reported.
#[derive(Parser)]
struct Args {
    /// Elements in each array
    #[arg(long, default_value = "1,003", value_parser = lesson::size)]
    size: usize,
    /// Threads in each block
    #[arg(long, default_value = "256", value_parser = lesson::block_size)]
    block_size: u32,
}

fn show<T>(call: &str, result: &Result<T, DriverError>) {
    match result {
        Ok(_) => println!("{call}: Ok"),
        Err(DriverError(code)) => println!("{call}: {code:?}"),
    }
}

fn main() -> Result<()> {
    let Args { size: n, block_size } = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 2 * n * size_of::<f32>())?;
    let source = include_str!("../kernels/saxpy.cu");
    let ptx = first_kernel::compile("kernels/saxpy.cu", source)?;
    let kernel = ctx.load_module(ptx.clone())?.load_function("saxpy")?;
    let d_x = stream.clone_htod(&vec![10.0f32; n])?;
    let mut d_y = stream.clone_htod(&vec![1.0f32; n])?;
    let (config, len) = (lesson::one_thread_each(n, block_size), n as i32);

    println!("\n1. A block of 1,025 threads");
    // ANCHOR: shape
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&2.0f32).arg(&d_x).arg(&mut d_y).arg(&len);
    let too_large = LaunchConfig { block_dim: (1025, 1, 1), ..config };
    // SAFETY: the arguments are right. A bad shape is an error, not a danger.
    show("launch", &unsafe { launch.launch(too_large) });
    show("wait", &stream.synchronize());
    // ANCHOR_END: shape

    println!("\n2. An f64 for a float: 2 * 10 + 1 should be 21");
    // ANCHOR: wrong_type
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&2.0).arg(&d_x).arg(&mut d_y).arg(&len);
    // SAFETY: broken on purpose. `2.0` is an f64, and the kernel takes a float.
    show("launch", &unsafe { launch.launch(config) });
    println!("y[0] = {}", stream.clone_dtoh(&d_y)?[0]);
    // ANCHOR_END: wrong_type

    // ANCHOR: checked
    let checked = CheckedKernel::load(&ctx, ptx, "saxpy")?;
    let mut launch = checked.launch_builder(&stream);
    launch.arg(&2.0).arg(&d_x).arg(&mut d_y).arg(&len);
    // SAFETY: the arguments are now checked for us. We still vouch that the
    // kernel stays below n, and that each buffer has n elements.
    if let Err(error) = unsafe { launch.launch(config) } {
        println!("checked launch: {error}");
    }
    // ANCHOR_END: checked

    let mut launch = checked.launch_builder(&stream);
    launch.arg(&2.0f32).arg(&d_x).arg(&mut d_y).arg(&len);
    // SAFETY: as above, and this time `a` is an f32.
    unsafe { launch.launch(config) }?;
    lesson::verify(&stream.clone_dtoh(&d_y)?, |_| 21.0)?;
    println!("With 2.0f32, all results match the CPU's ({} checked).", commas(n));

    println!("\n3. A null pointer");
    // ANCHOR: sticky
    let null = 0u64;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&2.0f32).arg(&null).arg(&mut d_y).arg(&len);
    // SAFETY: broken on purpose. No buffer lives at address 0.
    show("launch", &unsafe { launch.launch(config) });
    let waited = stream.synchronize();
    show("wait", &waited);
    show("a new allocation", &stream.alloc_zeros::<f32>(1));
    // ANCHOR_END: sticky
    ensure!(waited.is_err(), "the null pointer went unreported");
    Ok(())
}

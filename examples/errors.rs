//! Chapter 8: errors that come at once, errors that come late, and one that
//! never comes.

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::CheckedKernel;
use first_kernel::cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DriverError, LaunchConfig,
    PushKernelArg,
};
use first_kernel::lesson::{self, commas};

/// Makes three mistakes on arrays of 1,003, and shows how each is reported.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
}

// ANCHOR: show
fn show<T>(call: &str, result: &Result<T, DriverError>) {
    match result {
        Ok(_) => println!("{call}: Ok"),
        Err(DriverError(code)) => println!("{call}: {code:?}"),
    }
}
// ANCHOR_END: show

// ANCHOR: safe_load
pub struct Saxpy {
    kernel: CudaFunction,
}

impl Saxpy {
    pub fn load(ctx: &Arc<CudaContext>) -> Result<Self> {
        let source = include_str!("../kernels/saxpy.cu");
        let ptx = first_kernel::compile("kernels/saxpy.cu", source)?;
        let kernel = ctx.load_module(ptx)?.load_function("saxpy")?;
        Ok(Self { kernel })
    }
}
// ANCHOR_END: safe_load

// ANCHOR: safe_run
impl Saxpy {
    pub fn run(
        &self,
        stream: &CudaStream,
        a: f32,
        x: &CudaSlice<f32>,
        y: &mut CudaSlice<f32>,
    ) -> Result<()> {
        ensure!(x.len() == y.len(), "x and y have different lengths");
        if x.is_empty() {
            // A grid of zero blocks would be a launch error.
            return Ok(());
        }
        let n = i32::try_from(x.len())?;
        let config = LaunchConfig {
            grid_dim: ((n as u32).div_ceil(256), 1, 1),
            block_dim: (256, 1, 1),
            shared_mem_bytes: 0,
        };
        let mut launch = stream.launch_builder(&self.kernel);
        launch.arg(&a).arg(x).arg(y).arg(&n);
        // SAFETY: saxpy takes a float, two float buffers and an int, in this
        // order. It touches only elements below n, and both buffers have n.
        // It writes only to y, and each thread uses only its own element.
        unsafe { launch.launch(config) }?;
        Ok(())
    }
}
// ANCHOR_END: safe_run

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let n = flags.size.unwrap_or(1003);
    let block_size = flags.block_size;
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 2 * n * size_of::<f32>())?;
    let source = include_str!("../kernels/saxpy.cu");
    let ptx = first_kernel::compile("kernels/saxpy.cu", source)?;
    let kernel = ctx.load_module(ptx.clone())?.load_function("saxpy")?;
    let d_x = stream.clone_htod(&vec![10.0f32; n])?;
    let mut d_y = stream.clone_htod(&vec![1.0f32; n])?;
    let config = LaunchConfig {
        grid_dim: ((n as u32).div_ceil(block_size), 1, 1),
        block_dim: (block_size, 1, 1),
        shared_mem_bytes: 0,
    };
    let len = n as i32;

    println!("\n1. A block of 1,025 threads");
    // ANCHOR: shape
    let too_large = LaunchConfig { block_dim: (1025, 1, 1), ..config };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&2.0f32).arg(&d_x).arg(&mut d_y).arg(&len);
    // SAFETY: the driver refuses this block size, so no thread runs.
    let launched = unsafe { launch.launch(too_large) };
    show("launch", &launched);
    let waited = stream.synchronize();
    show("wait", &waited);
    // ANCHOR_END: shape

    println!("\n2. An f64 for a float: 2 * 10 + 1 should be 21");
    // ANCHOR: wrong_type
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&2.0).arg(&d_x).arg(&mut d_y).arg(&len);
    // SAFETY: broken on purpose. `2.0` is an f64, and the kernel takes a float.
    let launched = unsafe { launch.launch(config) };
    show("launch", &launched);
    let h_y = stream.clone_dtoh(&d_y)?;
    println!("y[0] = {}", h_y[0]);
    // ANCHOR_END: wrong_type

    // ANCHOR: checked
    let checked = CheckedKernel::load(&ctx, ptx, "saxpy")?;
    let mut launch = checked.launch_builder(&stream);
    launch.arg(&2.0).arg(&d_x).arg(&mut d_y).arg(&len);
    // SAFETY: the check refuses this f64, so no thread runs.
    if let Err(error) = unsafe { launch.launch(config) } {
        println!("checked launch: {error}");
    }
    // ANCHOR_END: checked

    // ANCHOR: safe_call
    let saxpy = Saxpy::load(&ctx)?;
    saxpy.run(&stream, 2.0, &d_x, &mut d_y)?;
    // ANCHOR_END: safe_call
    lesson::verify(&stream.clone_dtoh(&d_y)?, |_| 21.0)?;
    println!("With 2.0f32, all results match the CPU's ({} checked).", commas(n));

    println!("\n3. A null pointer");
    // ANCHOR: sticky
    let null = 0u64;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&2.0f32).arg(&null).arg(&mut d_y).arg(&len);
    // SAFETY: broken on purpose. No buffer is at address 0.
    let launched = unsafe { launch.launch(config) };
    show("launch", &launched);
    let waited = stream.synchronize();
    show("wait", &waited);
    let allocated = stream.alloc_zeros::<f32>(1);
    show("a new allocation", &allocated);
    // ANCHOR_END: sticky
    ensure!(waited.is_err(), "the null pointer went unreported");
    Ok(())
}

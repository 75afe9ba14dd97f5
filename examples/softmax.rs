//! Chapter 20: four softmax kernels, each timed, and checked against the CPU.

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas, counted};
use first_kernel::timing::Bench;

const BLOCK_SIZE: u32 = 256;
/// Must equal EACH in the kernels.
const EACH: u32 = 16;
/// Each result may be off by this fraction of itself.
const TOLERANCE: f32 = 1e-4;

/// Works out the softmax of each row of a matrix, in four ways.
#[derive(Parser)]
struct Args {
    /// Columns of the matrix [default: 4,096, or 1,003 on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Rows of the matrix [default: 16,384, or 37 on the simulator]
    #[arg(long, value_parser = lesson::size)]
    rows: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "softmax", args.repeats)?;
    let is_simulated = first_kernel::is_simulator(&ctx);
    let width = args.size.unwrap_or(if is_simulated { 1003 } else { 4096 });
    let rows = args.rows.unwrap_or(if is_simulated { 37 } else { 16_384 });
    let n = rows * width;
    ensure!(
        n <= i32::MAX as usize,
        "the kernels' `int` counts at most {} elements",
        commas(i32::MAX)
    );
    lesson::require_memory(&ctx, 2 * n * size_of::<f32>())?;
    let source = include_str!("../kernels/softmax.cu");
    let ptx = first_kernel::compile("kernels/softmax.cu", source)?;
    let module = ctx.load_module(ptx)?;

    // From 95 to 105, so a kernel that did not subtract the peak would overflow.
    let mut h_x = lesson::random(n, 1);
    for x in &mut h_x {
        *x = *x * 10.0 + 85.0;
    }
    let expected = softmax_on_cpu(&h_x, width);
    let d_x = stream.clone_htod(&h_x)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    println!("The matrix is {} by {}.", commas(rows), commas(width));
    bench.section(counted(n, "element"));
    bench.events("copy", &stream, || Ok(stream.memcpy_dtod(&d_x, &mut d_out)?))?;
    let (rows, width) = (rows as u32, width as u32);
    for (name, blocks, block_size) in launches(rows, width) {
        if block_size > 1024 {
            println!("{name}: skipped, because a row is too long for one block.");
            continue;
        }
        let config = LaunchConfig {
            grid_dim: (blocks, 1, 1),
            block_dim: (block_size, 1, 1),
            shared_mem_bytes: 0,
        };
        let kernel = module.load_function(name)?;
        stream.memset_zeros(&mut d_out)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_x).arg(&mut d_out).arg(&rows).arg(&width);
        bench.events(name, &stream, || {
            // SAFETY: both buffers hold rows * width floats, and both sizes fit an
            // int. Each kernel gets whole warps, and a guard or the grid bounds its
            // row.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;

        let h_out = stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| {
            let is_close =
                (h_out[i] - expected[i]).abs() <= TOLERANCE * expected[i];
            if is_close { h_out[i] } else { expected[i] }
        })?;
    }
    bench.finish();
    Ok(())
}

// ANCHOR: launches
/// Each kernel, with its number of blocks and its block size.
fn launches(rows: u32, width: u32) -> [(&'static str, u32, u32); 4] {
    [
        ("softmax_thread", rows.div_ceil(BLOCK_SIZE), BLOCK_SIZE),
        ("softmax_warp", rows.div_ceil(BLOCK_SIZE / 32), BLOCK_SIZE),
        ("softmax_registers", rows, width.div_ceil(EACH).next_multiple_of(32)),
        ("softmax_online", rows, BLOCK_SIZE),
    ]
}
// ANCHOR_END: launches

/// An `f64` has room for these powers, so this needs no peak.
fn softmax_on_cpu(x: &[f32], width: usize) -> Vec<f32> {
    let mut out = Vec::with_capacity(x.len());
    for row in x.chunks(width) {
        let total: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
        for &x in row {
            out.push((f64::from(x).exp() / total) as f32);
        }
    }
    out
}

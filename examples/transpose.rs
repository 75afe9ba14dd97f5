//! Chapter 17: five transposes, from the obvious one to the speed of a copy.

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas, counted};
use first_kernel::timing::Bench;

/// Transposes a matrix in five ways, and compares each with a plain copy.
#[derive(Parser)]
struct Args {
    /// Rows of the matrix [default: 16,384, or 203 on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Columns of the matrix [default: as many as rows]
    #[arg(long, value_parser = lesson::size)]
    columns: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

/// A grid has at most 65,535 blocks in y, and the smallest tile is 32 high.
const LONGEST_SIDE: usize = 65_535 * 32;

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let usual = if first_kernel::is_simulator(&ctx) { 203 } else { 16_384 };
    let rows = args.size.unwrap_or(usual);
    let columns = args.columns.unwrap_or(rows);
    let n = rows * columns;
    ensure!(
        rows.max(columns) <= LONGEST_SIDE && n <= i32::MAX as usize,
        "a side is at most {}, and the kernels' `int` counts at most {} elements",
        commas(LONGEST_SIDE),
        commas(i32::MAX)
    );
    lesson::require_memory(&ctx, 2 * n * size_of::<f32>())?;

    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "transpose", args.repeats)?;
    let source = include_str!("../kernels/transpose.cu");
    let ptx = first_kernel::compile("kernels/transpose.cu", source)?;
    let module = ctx.load_module(ptx)?;
    let h_in = lesson::random(n, 1);
    let d_in = stream.clone_htod(&h_in)?;
    println!("The matrix is {} by {}.", commas(rows), commas(columns));
    bench.section(counted(n, "element"));

    // ANCHOR: copy
    let mut d_out = stream.alloc_zeros::<f32>(n)?;
    let copy_ms = bench.events("copy", &stream, || {
        stream.memcpy_dtod(&d_in, &mut d_out)?;
        Ok(())
    })?;
    // ANCHOR_END: copy
    let mut h_out = stream.clone_dtoh(&d_out)?;
    lesson::verify(&h_out, |i| h_in[i])?;

    let expected = transpose_on_cpu(&h_in, rows, columns);
    let height = rows as i32;
    let width = columns as i32;
    for (name, config) in launches(rows as u32, columns as u32) {
        let kernel = module.load_function(name)?;
        // A cleared output, so that no kernel can pass on another's results.
        stream.memset_zeros(&mut d_out)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_in).arg(&mut d_out).arg(&height).arg(&width);
        let ms = bench.events(name, &stream, || {
            // SAFETY: each kernel takes two arrays of rows * columns floats and
            // two ints, guards both sides, and gets the block that it expects.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        stream.memcpy_dtoh(&d_out, &mut h_out)?;
        lesson::verify(&h_out, |i| expected[i])?;
        bench.figure(&format!("{name} over copy"), ms / copy_ms, "times");
    }
    bench.finish();
    Ok(())
}

/// Each kernel, with a grid that has a block for each of its tiles.
fn launches(rows: u32, columns: u32) -> [(&'static str, LaunchConfig); 5] {
    // ANCHOR: small_tiles
    let small_tiles = LaunchConfig {
        grid_dim: (columns.div_ceil(32), rows.div_ceil(32), 1),
        block_dim: (32, 32, 1),
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: small_tiles
    // ANCHOR: big_tiles
    let big_tiles = LaunchConfig {
        grid_dim: (columns.div_ceil(64), rows.div_ceil(64), 1),
        block_dim: (64, 8, 1),
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: big_tiles
    let downwards = LaunchConfig {
        grid_dim: (rows.div_ceil(64), columns.div_ceil(64), 1),
        ..big_tiles
    };
    [
        ("transpose_naive", small_tiles),
        ("transpose_tiled", small_tiles),
        ("transpose_padded", small_tiles),
        ("transpose_coarse", big_tiles),
        ("transpose_downwards", downwards),
    ]
}

fn transpose_on_cpu(matrix: &[f32], rows: usize, columns: usize) -> Vec<f32> {
    let mut transposed = vec![0.0; matrix.len()];
    for row in 0..rows {
        for column in 0..columns {
            transposed[column * rows + row] = matrix[row * columns + column];
        }
    }
    transposed
}

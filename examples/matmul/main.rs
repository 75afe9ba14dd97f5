//! Chapter 18: six matrix products, each one change on from the last.

mod cpu;

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas, counted};
use first_kernel::timing::Bench;

/// Multiplies an m by k matrix with a k by n matrix, in six ways.
#[derive(Parser)]
struct Args {
    /// m, the rows of the product [default: 4,096, or 75 on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// n, the columns of the product [default: m]
    #[arg(long, value_parser = lesson::size)]
    columns: Option<usize>,
    /// k, the terms of each sum [default: m]
    #[arg(long, value_parser = lesson::size)]
    depth: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "5", value_parser = lesson::repeats)]
    repeats: usize,
}

/// The kernels index with an `int`, and the square of a longer side overflows it.
const LONGEST_SIDE: usize = 46_340;
/// More multiplications than this keep the simulator busy for over a minute.
const MANY_TO_SIMULATE: usize = 1_000_000_000;

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let usual = if first_kernel::is_simulator(&ctx) { 75 } else { 4096 };
    let m = args.size.unwrap_or(usual);
    let n = args.columns.unwrap_or(m);
    let k = args.depth.unwrap_or(m);
    let longest = m.max(n).max(k);
    ensure!(longest <= LONGEST_SIDE, "a side is at most {}", commas(LONGEST_SIDE));
    lesson::require_memory(&ctx, (m * k + k * n + m * n) * size_of::<f32>())?;
    if first_kernel::is_simulator(&ctx) && m * n * k > MANY_TO_SIMULATE {
        eprintln!("note: the simulator is slow at this size; Ctrl-C stops it");
    }

    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "matmul", args.repeats)?;
    let source = include_str!("../../kernels/matmul.cu");
    let ptx = first_kernel::compile("kernels/matmul.cu", source)?;
    let simple = ctx.load_module(ptx)?;
    let source = include_str!("../../kernels/matmul_fast.cu");
    let ptx = first_kernel::compile("kernels/matmul_fast.cu", source)?;
    let fast = ctx.load_module(ptx)?;

    let h_a = lesson::random(m * k, 1);
    let h_b = lesson::random(k * n, 2);
    let expected = cpu::product(&h_a, &h_b, n, k);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let mut d_c = stream.alloc_zeros::<f32>(m * n)?;

    let small_blocks = (16, 16, 1);
    let rows_along_x = cover(m, n, 16, small_blocks);
    let columns_along_x = cover(n, m, 16, small_blocks);
    let big_tiles = cover(n, m, 128, (256, 1, 1));
    let kernels = [
        (&simple, "matmul_naive", rows_along_x),
        (&simple, "matmul_coalesced", columns_along_x),
        (&simple, "matmul_tiled", columns_along_x),
        (&fast, "matmul_registers", big_tiles),
        (&fast, "matmul_wide", big_tiles),
        (&fast, "matmul_prefetch", big_tiles),
    ];

    println!("m is {}, n is {} and k is {}.", commas(m), commas(n), commas(k));
    bench.section(counted(m * n, "element"));
    let operations = 2.0 * (m * n * k) as f64;
    let (rows, columns, depth) = (m as i32, n as i32, k as i32);
    for (module, name, config) in kernels {
        let kernel = module.load_function(name)?;
        // A cleared output, so that no kernel can pass on another's results.
        stream.memset_zeros(&mut d_c)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_a).arg(&d_b).arg(&mut d_c);
        launch.arg(&rows).arg(&columns).arg(&depth);
        let ms = bench.events(name, &stream, || {
            // SAFETY: each kernel takes three matrices of these sizes and three
            // ints, guards every edge, and gets the block that it expects. A whole
            // buffer is aligned as a float4 needs.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        let h_c = stream.clone_dtoh(&d_c)?;
        cpu::verify(&h_c, &expected, k)?;
        let rate = operations / ms / 1e9;
        bench.figure(&format!("{name} does"), rate, "TFLOP/s");
    }
    bench.finish();
    Ok(())
}

/// A grid with one block for each square tile of the results.
fn cover(x: usize, y: usize, tile: usize, block: (u32, u32, u32)) -> LaunchConfig {
    LaunchConfig {
        grid_dim: (x.div_ceil(tile) as u32, y.div_ceil(tile) as u32, 1),
        block_dim: block,
        shared_mem_bytes: 0,
    }
}

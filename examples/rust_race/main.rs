//! Chapter 22: a benchmark of five kernels, each written in CUDA C++ and in Rust.

mod with_maths;

use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use first_kernel::timing::Bench;
use first_kernel::{compile, compile_rust, lesson};

const BLOCK_SIZE: u32 = 256; // must equal BLOCK in both sums
const TILE: u32 = 32; // must equal TILE in both transposes

/// Times the addition, the sum, the transpose, softmax and GELU in both languages,
/// on 2^26 elements.
#[derive(Parser)]
struct Args {
    /// Elements in each array [default: as stated above, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let Args { size, repeats } = lesson::args();
    let ctx = first_kernel::open()?;
    let mut bench = Bench::start(&ctx, "rust_race", repeats)?;
    let n = bench.size(size, 1 << 26);
    lesson::require_memory(&ctx, 4 * n * size_of::<f32>())?;

    bench.section(lesson::counted(n, "element"));
    time_addition(&ctx, &bench, n)?;
    time_sum(&ctx, &bench, n)?;
    time_transpose(&ctx, &bench, n)?;
    with_maths::time_softmax(&ctx, &bench, "softmax", n, 4096)?;
    with_maths::time_softmax(&ctx, &bench, "short softmax", n, 256)?;
    with_maths::time_gelu(&ctx, &bench, n)?;
    bench.finish();
    Ok(())
}

fn time_addition(ctx: &Arc<CudaContext>, bench: &Bench, n: usize) -> Result<()> {
    let source = include_str!("../../kernels/vector_add.cu");
    let ptx = compile("kernels/vector_add.cu", source)?;
    let cpp_kernel = ctx.load_module(ptx)?.load_function("vector_add")?;
    let source = include_str!("../../kernels/rust/add.rs");
    let ptx = compile_rust("kernels/rust/add.rs", source)?;
    let rust_kernel = ctx.load_module(ptx)?.load_function("vector_add")?;

    let stream = ctx.default_stream();
    let h_a = lesson::random(n, 1);
    let h_b = lesson::random(n, 2);
    let d_a = stream.clone_htod(&h_a)?;
    let d_b = stream.clone_htod(&h_b)?;
    let mut d_cpp_out = stream.alloc_zeros::<f32>(n)?;
    let mut d_rust_out = stream.alloc_zeros::<f32>(n)?;
    let config = lesson::one_thread_each(n, BLOCK_SIZE);
    let len = n as i32;

    let cpp_ms = bench.events("addition, CUDA C++", &stream, || {
        let mut launch = stream.launch_builder(&cpp_kernel);
        launch.arg(&d_a).arg(&d_b).arg(&mut d_cpp_out).arg(&len);
        // SAFETY: the kernel takes three float buffers and an int. Each buffer
        // has n elements, and thread i touches only element i, if i < n.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;
    let rust_ms = bench.events("addition, Rust", &stream, || {
        // ANCHOR: plain
        let mut launch = stream.launch_builder(&rust_kernel);
        launch.arg(&d_a).arg(&d_b).arg(&mut d_rust_out); // the parameters
        launch.arg(&n).arg(&n).arg(&n); // the length of each buffer
        // SAFETY: the kernel takes three buffers of f32, and each has n
        // elements. It has no `unsafe`, so it stays within those lengths.
        unsafe { launch.launch(config) }?;
        // ANCHOR_END: plain
        Ok(())
    })?;
    bench.figure("addition, speed-up over C++", cpp_ms / rust_ms, "times");

    for d_out in [&d_cpp_out, &d_rust_out] {
        let h_out = stream.clone_dtoh(d_out)?;
        lesson::verify(&h_out, |i| h_a[i] + h_b[i])?;
    }
    Ok(())
}

fn time_sum(ctx: &Arc<CudaContext>, bench: &Bench, n: usize) -> Result<()> {
    let source = include_str!("../../kernels/reduce.cu");
    let ptx = compile("kernels/reduce.cu", source)?;
    let cpp_kernel = ctx.load_module(ptx)?.load_function("sum_shared")?;
    let source = include_str!("../../kernels/rust/sum.rs");
    let ptx = compile_rust("kernels/rust/sum.rs", source)?;
    let rust_kernel = ctx.load_module(ptx)?.load_function("sum_shared")?;

    let stream = ctx.default_stream();
    let h_x: Vec<u32> = (0..n as u32).map(|i| i % 7 + 1).collect();
    let d_x = stream.clone_htod(&h_x)?;
    let mut d_cpp_total = stream.alloc_zeros::<u32>(1)?;
    let mut d_rust_total = stream.alloc_zeros::<u32>(1)?;
    let config = lesson::one_thread_each(n, BLOCK_SIZE);
    let len = n as i32;

    // Clearing a total would add to the time, so we count the launches instead.
    let mut cpp_launches = 0;
    let cpp_ms = bench.events("sum, CUDA C++", &stream, || {
        let mut launch = stream.launch_builder(&cpp_kernel);
        launch.arg(&d_x).arg(&mut d_cpp_total).arg(&len);
        // SAFETY: the kernel takes n unsigned ints, one total and an int. Its
        // shared array has an element for each of the block's 256 threads.
        unsafe { launch.launch(config) }?;
        cpp_launches += 1;
        Ok(())
    })?;
    let mut rust_launches = 0;
    let rust_ms = bench.events("sum, Rust", &stream, || {
        let mut launch = stream.launch_builder(&rust_kernel);
        launch.arg(&d_x).arg(&mut d_rust_total);
        launch.arg(&n).arg(&1usize);
        // SAFETY: the kernel takes two buffers of u32, and those are their
        // lengths. It checks its indices and its block size itself.
        unsafe { launch.launch(config) }?;
        rust_launches += 1;
        Ok(())
    })?;
    bench.figure("sum, speed-up over C++", cpp_ms / rust_ms, "times");

    // Each launch added the sum once more. A u32 wraps on the GPU, so ours must too.
    let mut sum = 0u32;
    for &x in &h_x {
        sum = sum.wrapping_add(x);
    }
    let h_total = stream.clone_dtoh(&d_cpp_total)?;
    lesson::verify(&h_total, |_| sum.wrapping_mul(cpp_launches))?;
    let h_total = stream.clone_dtoh(&d_rust_total)?;
    lesson::verify(&h_total, |_| sum.wrapping_mul(rust_launches))?;
    Ok(())
}

fn time_transpose(
    ctx: &Arc<CudaContext>,
    bench: &Bench,
    size: usize,
) -> Result<()> {
    let source = include_str!("../../kernels/transpose.cu");
    let ptx = compile("kernels/transpose.cu", source)?;
    let cpp_kernel = ctx.load_module(ptx)?.load_function("transpose_padded")?;
    let source = include_str!("../../kernels/rust/transpose.rs");
    let ptx = compile_rust("kernels/rust/transpose.rs", source)?;
    let rust_kernel = ctx.load_module(ptx)?.load_function("transpose_padded")?;

    // A nearly square matrix, of at most `size` elements.
    let rows = size.isqrt();
    let columns = size / rows;
    let n = rows * columns;

    let stream = ctx.default_stream();
    let h_in = lesson::random(n, 3);
    let d_in = stream.clone_htod(&h_in)?;
    let mut d_cpp_out = stream.alloc_zeros::<f32>(n)?;
    let mut d_rust_out = stream.alloc_zeros::<f32>(n)?;
    let height = rows as u32;
    let width = columns as u32;
    let config = LaunchConfig {
        grid_dim: (width.div_ceil(TILE), height.div_ceil(TILE), 1),
        block_dim: (TILE, TILE, 1),
        shared_mem_bytes: 0,
    };

    let cpp_ms = bench.events("transpose, CUDA C++", &stream, || {
        let mut launch = stream.launch_builder(&cpp_kernel);
        launch.arg(&d_in).arg(&mut d_cpp_out).arg(&height).arg(&width);
        // SAFETY: the kernel takes two buffers of rows * columns floats, and two
        // 32-bit sizes. It guards both axes, and a block is the size of its tile.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;
    let rust_ms = bench.events("transpose, Rust", &stream, || {
        let mut launch = stream.launch_builder(&rust_kernel);
        launch.arg(&d_in).arg(&mut d_rust_out).arg(&height).arg(&width);
        launch.arg(&n).arg(&n);
        // SAFETY: the kernel takes two buffers of n f32s, and two u32s whose
        // product is n. A block is the size of its tile, so it fills the tile.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;
    bench.figure("transpose, speed-up over C++", cpp_ms / rust_ms, "times");

    for d_out in [&d_cpp_out, &d_rust_out] {
        let h_out = stream.clone_dtoh(d_out)?;
        lesson::verify(&h_out, |i| {
            let row = i % rows;
            let column = i / rows;
            h_in[row * columns + column]
        })?;
    }
    Ok(())
}

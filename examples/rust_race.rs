//! Chapter 19: three kernels in Rust, each timed beside its twin in CUDA C++.

use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::{
    CudaFunction, CudaStream, LaunchArgs, LaunchConfig, PushKernelArg,
};
use first_kernel::timing::Bench;
use first_kernel::{compile, compile_rust, lesson};

const BLOCK_SIZE: u32 = 256;
const TILE: u32 = 32;

/// Times the addition, the sum and the transpose in both languages, on 2^26
/// elements.
#[derive(Parser)]
struct Args {
    /// Elements in each array [default: as stated above, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

/// One kernel, in both languages.
struct Twins {
    cpp: CudaFunction,
    rust: CudaFunction,
}

struct Race {
    stream: Arc<CudaStream>,
    bench: Bench,
    n: usize,
}

fn main() -> Result<()> {
    let Args { size, repeats } = lesson::args();
    let ctx = first_kernel::open()?;
    let mut bench = Bench::start(&ctx, "rust_race", repeats)?;
    let n = bench.size(size, 1 << 26);
    lesson::require_memory(&ctx, 4 * n * size_of::<f32>())?;
    bench.section(lesson::counted(n, "element"));
    let race = Race { stream: ctx.default_stream(), bench, n };

    let cpp = include_str!("../kernels/vector_add.cu");
    let rust = include_str!("../kernels/rust/add.rs");
    race.addition(&race.load("vector_add", cpp, rust)?)?;

    let cpp = include_str!("../kernels/reduce.cu");
    let rust = include_str!("../kernels/rust/sum.rs");
    race.sum(&race.load("sum_shared", cpp, rust)?)?;

    let cpp = include_str!("../kernels/transpose.cu");
    let rust = include_str!("../kernels/rust/transpose.rs");
    race.transpose(&race.load("transpose_padded", cpp, rust)?)?;

    race.bench.finish();
    Ok(())
}

impl Race {
    fn load(&self, name: &str, cpp: &str, rust: &str) -> Result<Twins> {
        let ctx = self.stream.context();
        let cpp = ctx.load_module(compile("twin.cu", cpp)?)?;
        let rust = ctx.load_module(compile_rust("twin.rs", rust)?)?;
        Ok(Twins { cpp: cpp.load_function(name)?, rust: rust.load_function(name)? })
    }

    fn addition(&self, twins: &Twins) -> Result<()> {
        let (stream, n) = (&self.stream, self.n);
        let h_a = lesson::random(n, 1);
        let h_b = lesson::random(n, 2);
        let d_a = stream.clone_htod(&h_a)?;
        let d_b = stream.clone_htod(&h_b)?;
        let mut d_cpp = stream.alloc_zeros::<f32>(n)?;
        let mut d_rust = stream.alloc_zeros::<f32>(n)?;
        let config = lesson::one_thread_each(n, BLOCK_SIZE);

        let len = n as i32;
        let mut cpp = stream.launch_builder(&twins.cpp);
        cpp.arg(&d_a).arg(&d_b).arg(&mut d_cpp).arg(&len);
        // ANCHOR: plain
        let mut rust = stream.launch_builder(&twins.rust);
        rust.arg(&d_a).arg(&d_b).arg(&mut d_rust); // the parameters
        rust.arg(&n).arg(&n).arg(&n); // and their lengths
        // ANCHOR_END: plain
        // SAFETY: each kernel has its arguments, and each buffer has n elements.
        unsafe { self.time("addition", cpp, rust, config) }?;

        for d_out in [&d_cpp, &d_rust] {
            lesson::verify(&stream.clone_dtoh(d_out)?, |i| h_a[i] + h_b[i])?;
        }
        Ok(())
    }

    fn sum(&self, twins: &Twins) -> Result<()> {
        let (stream, n) = (&self.stream, self.n);
        let h_x: Vec<u32> = (0..n as u32).map(|i| i % 7 + 1).collect();
        let d_x = stream.clone_htod(&h_x)?;
        let mut d_cpp = stream.alloc_zeros::<u32>(1)?;
        let mut d_rust = stream.alloc_zeros::<u32>(1)?;
        let config = lesson::one_thread_each(n, BLOCK_SIZE);
        let (len, one) = (n as i32, 1usize);

        // The first run is checked, and the timed ones then add to its total.
        for is_timed in [false, true] {
            let mut cpp = stream.launch_builder(&twins.cpp);
            cpp.arg(&d_x).arg(&mut d_cpp).arg(&len);
            let mut rust = stream.launch_builder(&twins.rust);
            rust.arg(&d_x).arg(&mut d_rust).arg(&n).arg(&one);
            if is_timed {
                // SAFETY: each kernel has its arguments, and blocks of 256.
                unsafe { self.time("sum", cpp, rust, config) }?;
                continue;
            }
            for mut launch in [cpp, rust] {
                // SAFETY: as above.
                unsafe { launch.launch(config) }?;
            }
            let total = h_x.iter().fold(0u32, |sum, &x| sum.wrapping_add(x));
            for d_total in [&d_cpp, &d_rust] {
                lesson::verify(&stream.clone_dtoh(d_total)?, |_| total)?;
            }
        }
        Ok(())
    }

    fn transpose(&self, twins: &Twins) -> Result<()> {
        let stream = &self.stream;
        let rows = self.n.isqrt();
        let columns = self.n / rows;
        let n = rows * columns;
        // A transpose only moves its four-byte elements, so each can be its index.
        let h_in: Vec<u32> = (0..n as u32).collect();
        let d_in = stream.clone_htod(&h_in)?;
        let mut d_cpp = stream.alloc_zeros::<u32>(n)?;
        let mut d_rust = stream.alloc_zeros::<u32>(n)?;
        let (height, width) = (rows as u32, columns as u32);
        let config = LaunchConfig {
            grid_dim: (width.div_ceil(TILE), height.div_ceil(TILE), 1),
            block_dim: (TILE, TILE, 1),
            shared_mem_bytes: 0,
        };

        let mut cpp = stream.launch_builder(&twins.cpp);
        cpp.arg(&d_in).arg(&mut d_cpp).arg(&height).arg(&width);
        let mut rust = stream.launch_builder(&twins.rust);
        rust.arg(&d_in).arg(&mut d_rust).arg(&height).arg(&width).arg(&n).arg(&n);
        // SAFETY: each kernel has its arguments, and blocks of TILE by TILE.
        unsafe { self.time("transpose", cpp, rust, config) }?;

        for d_out in [&d_cpp, &d_rust] {
            let h_out = stream.clone_dtoh(d_out)?;
            lesson::verify(&h_out, |i| (i % rows * columns + i / rows) as u32)?;
        }
        Ok(())
    }

    /// # Safety
    /// Both launches must be safe to make, any number of times.
    unsafe fn time(
        &self,
        job: &str,
        mut cpp: LaunchArgs,
        mut rust: LaunchArgs,
        config: LaunchConfig,
    ) -> Result<()> {
        let label = format!("{job}, CUDA C++");
        let cpp_ms = self.bench.events(&label, &self.stream, || {
            // SAFETY: the caller's promise.
            unsafe { cpp.launch(config) }?;
            Ok(())
        })?;
        let label = format!("{job}, Rust");
        let rust_ms = self.bench.events(&label, &self.stream, || {
            // SAFETY: the caller's promise.
            unsafe { rust.launch(config) }?;
            Ok(())
        })?;
        let label = format!("{job}, Rust over C++");
        self.bench.figure(&label, rust_ms / cpp_ms, "times");
        Ok(())
    }
}

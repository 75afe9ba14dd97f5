//! Chapter 13: add arithmetic to each element until memory is no longer the limit.

mod pace;
mod predict;

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::{CudaContext, DeviceRepr, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// The inputs repeat after this many elements, so that the CPU can check them all
/// in reasonable time. It is prime, so it lines up with no block size.
const PERIOD: usize = 1009;

const ROUNDS: [i32; 6] = [1, 4, 16, 64, 256, 1024];

/// A type that kernels/intensity.cu has a kernel for.
///
/// # Safety
/// `KERNEL` must name the kernel whose arrays and rate are of this type.
unsafe trait Float: DeviceRepr + From<f32> + Copy + PartialEq + Debug {
    const KERNEL: &str;
    fn fma(self, factor: Self, term: Self) -> Self;
}

// SAFETY: `grow_f32` takes `float`s.
unsafe impl Float for f32 {
    const KERNEL: &str = "grow_f32";
    fn fma(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, term)
    }
}

// SAFETY: `grow_f64` takes `double`s.
unsafe impl Float for f64 {
    const KERNEL: &str = "grow_f64";
    fn fma(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, term)
    }
}

/// Times a kernel that does more and more arithmetic on the same 20 million
/// elements.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
    /// Timed runs of each kernel
    #[arg(long, default_value = "5", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let Args { flags, repeats } = lesson::args();
    let ctx = first_kernel::open()?;
    let mut bench = Bench::start(&ctx, "intensity", repeats)?;
    let n = bench.size(flags.size, 20_000_000);
    lesson::require_memory(&ctx, 3 * n * size_of::<f64>())?;
    println!("Each row computes {}.", counted(n, "element"));

    if !first_kernel::is_simulator(&ctx) {
        bench.section("The card");
        predict::turning_points(&ctx, &bench)?;
    }
    bench.section("f32");
    sweep::<f32>(&ctx, &bench, n, flags.block_size)?;
    bench.section("f64");
    sweep::<f64>(&ctx, &bench, n, flags.block_size)?;
    bench.finish();
    Ok(())
}

/// Times the kernel for `T` at each number of rounds, and checks its results.
fn sweep<T: Float>(
    ctx: &Arc<CudaContext>,
    bench: &Bench,
    n: usize,
    block_size: u32,
) -> Result<()> {
    let stream = ctx.default_stream();
    let source = include_str!("../../kernels/intensity.cu");
    let ptx = first_kernel::compile("kernels/intensity.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function(T::KERNEL)?;

    let h_start = repeating_input::<T>(n, 1);
    let h_deposit = repeating_input::<T>(n, 2);
    let d_start = stream.clone_htod(&h_start)?;
    let d_deposit = stream.clone_htod(&h_deposit)?;
    let len = i32::try_from(n)?;
    let rate = T::from(1.001);
    let config = lesson::one_thread_each(n, block_size);

    for rounds in ROUNDS {
        // Every result is above its start, so a missed element cannot pass.
        let mut d_out = stream.clone_dtod(&d_start)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(&d_start).arg(&d_deposit).arg(&mut d_out);
        launch.arg(&len).arg(&rate).arg(&rounds);
        let ms = bench.events(&counted(rounds, "round"), &stream, || {
            // SAFETY: `T::KERNEL` takes three arrays of T, an int, a T and an int.
            // The buffers hold n elements, and the kernel has a guard.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;

        let mut expected = Vec::new();
        for i in 0..n.min(PERIOD) {
            let mut balance = h_start[i];
            for _ in 0..rounds {
                balance = balance.fma(rate, h_deposit[i]);
            }
            expected.push(balance);
        }
        let h_out = stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| expected[i % PERIOD])?;

        if rounds < ROUNDS[ROUNDS.len() - 1] && pace::is_next_too_long(ms) {
            println!(
                "  Stopped here: more rounds would keep this card busy too long."
            );
            break;
        }
    }
    Ok(())
}

fn repeating_input<T: Float>(n: usize, seed: u64) -> Vec<T> {
    let pattern = lesson::random(PERIOD, seed);
    (0..n).map(|i| T::from(pattern[i % PERIOD])).collect()
}

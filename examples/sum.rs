//! Chapter 17: chapter 11's sum, taken on to the speed of memory.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute as Attribute;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// The kernels size their shared memory for this, as `BLOCK`.
const BLOCK_SIZE: u32 = 256;
/// Eight such blocks fill an SM of the book's card.
const BLOCKS_AN_SM: u32 = 8;

/// Adds up an array with more and more bytes on their way at once.
#[derive(Parser)]
struct Args {
    /// Elements to add up [default: 2^28, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "sum", args.repeats)?;
    let source = include_str!("../kernels/sum.cu");
    let ptx = first_kernel::compile("kernels/sum.cu", source)?;
    let module = ctx.load_module(ptx)?;

    let n = bench.size(args.size, 1 << 28);
    let bytes = n * size_of::<u32>();
    lesson::require_memory(&ctx, bytes)?;
    let mut generator = fastrand::Rng::with_seed(1);
    let mut h_x = Vec::with_capacity(n);
    let mut expected = 0u32;
    for _ in 0..n {
        // None is 0, so a lost element shows in the total.
        let value = generator.u32(1..);
        h_x.push(value);
        expected = expected.wrapping_add(value);
    }
    let d_x = stream.clone_htod(&h_x)?;
    let mut d_total = stream.alloc_zeros::<u32>(1)?;

    let sms = ctx.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let one_each = (n as u32).div_ceil(BLOCK_SIZE);
    let config = LaunchConfig {
        grid_dim: (one_each.min(BLOCKS_AN_SM * sms as u32), 1, 1),
        block_dim: (BLOCK_SIZE, 1, 1),
        shared_mem_bytes: 0,
    };
    let len = n as i32;

    bench.section(counted(n, "element"));
    for name in ["sum_loop", "sum_wide", "sum_unrolled"] {
        let kernel = module.load_function(name)?;
        let ms = bench.events(name, &stream, || {
            stream.memset_zeros(&mut d_total)?;
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_x).arg(&mut d_total).arg(&len);
            // SAFETY: each kernel takes two pointers to unsigned and an int, and
            // reads below n. A whole buffer is aligned as a uint4 needs.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        let h_total = stream.clone_dtoh(&d_total)?;
        lesson::verify(&h_total, |_| expected)?;
        bench.figure(&format!("{name} reads"), bytes as f64 / ms / 1e6, "GB/s");
    }
    bench.finish();
    Ok(())
}

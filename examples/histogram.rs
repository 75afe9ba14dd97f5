//! Chapter 12: four ways to count bytes, each timed, and checked against the CPU.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute as Attribute;
use first_kernel::cudarc::driver::{CudaSlice, LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

const BINS: usize = 256;

/// Counts how often each value occurs among random bytes, and among equal ones.
#[derive(Parser)]
struct Args {
    /// Bytes to count [default: 2^28, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "5", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let Args { size, repeats } = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "histogram", repeats)?;
    let n = bench.size(size, 1 << 28);
    lesson::require_memory(&ctx, 2 * n)?;
    let source = include_str!("../kernels/histogram.cu");
    let ptx = first_kernel::compile("kernels/histogram.cu", source)?;
    let module = ctx.load_module(ptx)?;

    let mut h_random = vec![0u8; n];
    fastrand::Rng::with_seed(1).fill(&mut h_random);
    let d_random = stream.clone_htod(&h_random)?;
    let expected = count_on_cpu(&h_random);
    // The hardest input, because every thread updates the same bin.
    let d_equal = stream.clone_htod(&vec![200u8; n])?;
    let mut d_counts = stream.alloc_zeros::<u32>(BINS)?;
    let len = n as i32;

    // ANCHOR: shape
    let sms = ctx.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    // Four blocks of 512 threads fill an SM of the book's card.
    let to_fill_the_card = 4 * sms as u32;
    let with_enough_work = (n as u32).div_ceil(16_384);
    let config = LaunchConfig {
        grid_dim: (to_fill_the_card.min(with_enough_work), 1, 1),
        block_dim: (512, 1, 1),
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: shape

    bench.section(counted(n, "element"));
    for way in ["global", "private", "wide", "lanes"] {
        let name = format!("histogram_{way}");
        let kernel = module.load_function(&name)?;
        let count = |d_x: &CudaSlice<u8>, d_counts: &mut CudaSlice<u32>| {
            stream.memset_zeros(d_counts)?;
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(d_x).arg(d_counts).arg(&len);
            // SAFETY: each kernel reads n bytes, and there is a count for every
            // value of a byte. A whole buffer is aligned as a uint4 needs.
            unsafe { launch.launch(config) }?;
            Ok(())
        };
        bench.events(&name, &stream, || count(&d_random, &mut d_counts))?;
        let h_counts = stream.clone_dtoh(&d_counts)?;
        lesson::verify(&h_counts, |bin| expected[bin])?;

        count(&d_equal, &mut d_counts)?;
        let h_counts = stream.clone_dtoh(&d_counts)?;
        lesson::verify(&h_counts, |bin| if bin == 200 { n as u32 } else { 0 })?;
    }
    bench.finish();
    Ok(())
}

fn count_on_cpu(bytes: &[u8]) -> [u32; BINS] {
    let mut counts = [0; BINS];
    for &byte in bytes {
        counts[byte as usize] += 1;
    }
    counts
}

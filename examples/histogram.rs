//! Chapter 12: four ways to count bytes, each checked against the CPU.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute as Attribute;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas};

const BINS: usize = 256;

/// Counts how often each value occurs among random bytes, and among equal ones.
#[derive(Parser)]
struct Args {
    /// Bytes to count
    #[arg(long, default_value = "100003", value_parser = lesson::size)]
    size: usize,
}

fn main() -> Result<()> {
    let Args { size: n } = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 2 * n)?;
    let source = include_str!("../kernels/histogram.cu");
    let ptx = first_kernel::compile("kernels/histogram.cu", source)?;
    let module = ctx.load_module(ptx)?;

    let mut h_random = vec![0u8; n];
    fastrand::Rng::with_seed(1).fill(&mut h_random);
    // The hardest input, because every thread updates the same bin.
    let h_equal = vec![200u8; n];
    let inputs = [
        ("random", stream.clone_htod(&h_random)?, count_on_cpu(&h_random)),
        ("equal", stream.clone_htod(&h_equal)?, count_on_cpu(&h_equal)),
    ];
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

    for way in ["global", "private", "wide", "lanes"] {
        let kernel = module.load_function(&format!("histogram_{way}"))?;
        for (kind, d_x, expected) in &inputs {
            stream.memset_zeros(&mut d_counts)?;
            let mut launch = stream.launch_builder(&kernel);
            launch.arg(d_x).arg(&mut d_counts).arg(&len);
            // SAFETY: each kernel reads n bytes, and there is a count for every
            // value of a byte. A whole buffer is aligned as a uint4 needs.
            unsafe { launch.launch(config) }?;
            let h_counts = stream.clone_dtoh(&d_counts)?;
            lesson::verify(&h_counts, |bin| expected[bin])?;
            let bytes = commas(n);
            println!("{way}: the counts of {bytes} {kind} bytes match the CPU's.");
        }
    }
    Ok(())
}

fn count_on_cpu(bytes: &[u8]) -> [u32; BINS] {
    let mut counts = [0; BINS];
    for &byte in bytes {
        counts[byte as usize] += 1;
    }
    counts
}

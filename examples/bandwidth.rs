//! Chapter 13: predict a kernel's time from the bytes it moves, then measure it.

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute::*;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

const SIZES: [usize; 9] = [
    10_000,
    100_000,
    300_000,
    1_000_000,
    2_000_000,
    3_000_000,
    5_000_000,
    20_000_000,
    100_000_000,
];

/// Compares two addition kernels with the card's rated bandwidth, on arrays of
/// 10,000 to 100 million elements.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::TimingFlags,
    /// Make the mistake: start `a` one element into its buffer
    #[arg(long)]
    misalign: bool,
}

fn main() -> Result<()> {
    let Args { flags, misalign } = lesson::args();
    let block_size = flags.block_size;
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "bandwidth", flags.repeats)?;

    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let scalar = ctx.load_module(ptx)?.load_function("vector_add")?;
    let source = include_str!("../kernels/vector_add4.cu");
    let ptx = first_kernel::compile("kernels/vector_add4.cu", source)?;
    let wide = ctx.load_module(ptx)?.load_function("vector_add4")?;
    let kernels = [("vector_add", scalar, 1), ("vector_add4", wide, 4)];

    // ANCHOR: rated
    let kilohertz = ctx.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)?;
    let bits = ctx.attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)?;
    let cycles_a_second = f64::from(kilohertz) * 1e3;
    let bus_bytes = f64::from(bits) / 8.0;
    // Bytes a second. The bus carries data twice in each clock cycle.
    let rated = 2.0 * cycles_a_second * bus_bytes;
    // ANCHOR_END: rated

    // The simulator has no bus, and answers 0. An integrated GPU shares the
    // host's bus, and its answers are not that bus's.
    let rated = if lesson::is_integrated(&ctx) { 0.0 } else { rated };
    if rated > 0.0 {
        let cache = ctx.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)?;
        bench.section("The card");
        bench.count("memory clock", kilohertz as usize / 1000, "MHz");
        bench.count("bus width", bits as usize, "bits");
        bench.figure("rated bandwidth", rated / 1e9, "GB/s");
        bench.figure("L2 cache", f64::from(cache) / 1e6, "MB");
    }

    for n in bench.sizes(flags.size, &SIZES) {
        let bytes = 3 * n * size_of::<f32>();
        lesson::require_memory(&ctx, bytes)?;
        let skip = if misalign { 1 } else { 0 };
        let h_a = lesson::random(skip + n, 1);
        let h_b = lesson::random(n, 2);
        let d_whole = stream.clone_htod(&h_a)?;
        let d_b = stream.clone_htod(&h_b)?;
        let d_a = d_whole.slice(skip..);

        bench.section(counted(n, "element"));
        let predicted = 1e3 * bytes as f64 / rated;
        if rated > 0.0 {
            bench.figure("predicted", predicted, "ms");
        }

        for (name, kernel, per_thread) in &kernels {
            // A fresh output, so that one kernel's results cannot hide another's bug.
            let mut d_out = stream.alloc_zeros::<f32>(n)?;
            // ANCHOR: launch
            let threads = n.div_ceil(*per_thread) as u32;
            let config = LaunchConfig {
                grid_dim: (threads.div_ceil(block_size), 1, 1),
                block_dim: (block_size, 1, 1),
                shared_mem_bytes: 0,
            };
            // ANCHOR_END: launch
            let len = n as i32;
            let mut launch = stream.launch_builder(kernel);
            launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
            let ms = bench.events(name, &stream, || {
                // SAFETY: the arguments are three buffers of n floats, and n.
                // Each buffer starts at a multiple of 16 bytes, as a float4
                // needs. `--misalign` breaks that promise, on purpose.
                unsafe { launch.launch(config) }?;
                Ok(())
            })?;
            let h_out = stream.clone_dtoh(&d_out)?;
            lesson::verify(&h_out, |i| h_a[skip + i] + h_b[i])?;

            let speed = bytes as f64 / ms / 1e6;
            let percent = 100.0 * predicted / ms;
            bench.figure(&format!("{name} moves"), speed, "GB/s");
            if rated > 0.0 {
                bench.figure(&format!("{name} over rated"), percent, "%");
            }
        }
    }
    bench.finish();
    Ok(())
}

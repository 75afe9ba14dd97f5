//! Chapter 11: many threads, one total.

mod floats;
mod mistakes;
mod sum;

use std::hint::black_box;

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute as Attribute;
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;
use rayon::prelude::*;
use sum::BLOCK_SIZE;

/// Adds up an array with atomics, with shared memory and with shuffles.
#[derive(Parser)]
struct Args {
    /// Elements to add up [default: 50,000,000 on a GPU; 1,000,000 for a mistake]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each kernel
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
    /// Make a mistake: every thread does `*total += x[i]`
    #[arg(long, conflicts_with = "no_barrier")]
    race: bool,
    /// Make a mistake: leave the barrier out of the shared-memory sum's loop
    #[arg(long)]
    no_barrier: bool,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    if args.race || args.no_barrier {
        let name = if args.race { "sum_race" } else { "sum_no_barrier" };
        return mistakes::run(&ctx, name, args.size.unwrap_or(1_000_000));
    }
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "reduce", args.repeats)?;
    let source = include_str!("../../kernels/reduce.cu");
    let ptx = first_kernel::compile("kernels/reduce.cu", source)?;
    let module = ctx.load_module(ptx)?;

    let n = bench.size(args.size, 50_000_000);
    lesson::require_memory(&ctx, n * size_of::<u32>())?;
    let h_x = sum::digits(n);
    let mut d_x = stream.clone_htod(&h_x)?;
    let expected = sum::on_cpu(&h_x);

    bench.section(counted(n, "integer"));
    let mut total = 0;
    bench.clock("CPU, one core", || {
        total = black_box(sum::on_cpu(black_box(&h_x)));
        Ok(())
    })?;
    lesson::verify(&[total], |_| expected)?;
    let share = n.div_ceil(rayon::current_num_threads());
    bench.clock("CPU, all cores", || {
        let subtotals: Vec<u32> = h_x.par_chunks(share).map(sum::on_cpu).collect();
        total = sum::on_cpu(&subtotals);
        Ok(())
    })?;
    lesson::verify(&[total], |_| expected)?;
    bench.clock("upload", || {
        stream.memcpy_htod(&h_x, &mut d_x)?;
        stream.synchronize()?;
        Ok(())
    })?;

    let time_kernel = |name: &str, blocks: u32| -> Result<f64> {
        let kernel = module.load_function(name)?;
        let mut d_total = stream.alloc_zeros::<u32>(1)?;
        let ms = bench.events(name, &stream, || {
            // SAFETY: the four kernels below are the sums for `u32`.
            unsafe { sum::launch(&kernel, blocks, &d_x, &mut d_total) }
        })?;
        let h_total = stream.clone_dtoh(&d_total)?;
        lesson::verify(&h_total, |_| expected)?;
        Ok(ms)
    };
    let one_each = (n as u32).div_ceil(BLOCK_SIZE);
    let sms = ctx.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let enough_to_fill = one_each.min(8 * sms as u32);
    let atomic = time_kernel("sum_atomic", one_each)?;
    time_kernel("sum_shared", one_each)?;
    time_kernel("sum_shuffle", one_each)?;
    let looped = time_kernel("sum_loop", enough_to_fill)?;
    bench.figure("speed-up over sum_atomic", atomic / looped, "times");

    let n = n.min(floats::MOST);
    bench.section(counted(n, "float"));
    floats::run(&stream, &module, n)?;
    bench.finish();
    Ok(())
}

//! Chapter 12: the running totals of an array of any length, and a filter that uses them.

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{
    CudaModule, CudaSlice, CudaStream, LaunchConfig, PushKernelArg,
};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

const BLOCK_SIZE: u32 = 256;
/// Must equal TILE in kernels/scan_fast.cu.
const TILE: usize = 8192;
/// The filter keeps the numbers from this one up.
const LEAST: u32 = 3_000_000_000;

/// Scans random numbers in two ways, and keeps the large ones.
#[derive(Parser)]
struct Args {
    /// Elements in the array [default: 2^28, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each scan
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let Args { size, repeats } = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "scan", repeats)?;
    let n = bench.size(size, 1 << 28);
    lesson::require_memory(&ctx, 5 * n * size_of::<u32>())?;
    let source = include_str!("../kernels/scan.cu");
    let module =
        ctx.load_module(first_kernel::compile("kernels/scan.cu", source)?)?;

    let mut generator = fastrand::Rng::with_seed(1);
    let mut h_x = Vec::with_capacity(n);
    let mut totals = Vec::with_capacity(n);
    let mut total = 0u32;
    for _ in 0..n {
        let value = generator.u32(1..);
        total = total.wrapping_add(value); // an `unsigned` wraps too
        h_x.push(value);
        totals.push(total);
    }
    let d_x = stream.clone_htod(&h_x)?;
    let mut d_out = stream.alloc_zeros::<u32>(n)?;

    bench.section(counted(n, "element"));
    bench.events("copy", &stream, || Ok(stream.memcpy_dtod(&d_x, &mut d_out)?))?;

    bench.events("scan", &stream, || scan(&stream, &module, &d_x, &mut d_out))?;
    lesson::verify(&stream.clone_dtoh(&d_out)?, |i| totals[i])?;

    stream.memset_zeros(&mut d_out)?;
    time_one_pass(&bench, &stream, &d_x, &mut d_out)?;
    lesson::verify(&stream.clone_dtoh(&d_out)?, |i| totals[i])?;

    let h_kept = filter(&stream, &module, &d_x)?;
    h_x.retain(|&value| value >= LEAST);
    lesson::verify(&[h_kept.len()], |_| h_x.len())?;
    lesson::verify(&h_kept, |i| h_x[i])?;
    bench.finish();
    Ok(())
}

// ANCHOR: scan
fn scan(
    stream: &Arc<CudaStream>,
    module: &Arc<CudaModule>,
    d_x: &CudaSlice<u32>,
    d_out: &mut CudaSlice<u32>,
) -> Result<()> {
    ensure!(d_x.len() == d_out.len());
    let n = i32::try_from(d_x.len())?;
    let config = lesson::one_thread_each(d_x.len(), BLOCK_SIZE);
    let blocks = config.grid_dim.0 as usize;
    let mut d_totals = stream.alloc_zeros::<u32>(blocks)?;

    let scan_blocks = module.load_function("scan_blocks")?;
    let mut launch = stream.launch_builder(&scan_blocks);
    launch.arg(d_x).arg(&mut *d_out).arg(&mut d_totals).arg(&n);
    // SAFETY: two buffers hold n elements, and the third one for each block.
    unsafe { launch.launch(config) }?;

    if blocks > 1 {
        let mut d_scanned_totals = stream.alloc_zeros::<u32>(blocks)?;
        scan(stream, module, &d_totals, &mut d_scanned_totals)?;
        let add_earlier = module.load_function("add_earlier")?;
        let mut launch = stream.launch_builder(&add_earlier);
        launch.arg(d_out).arg(&d_scanned_totals).arg(&n);
        // SAFETY: the same lengths, and the same blocks.
        unsafe { launch.launch(config) }?;
    }
    Ok(())
}
// ANCHOR_END: scan

/// The elements from `LEAST` up, in their order.
fn filter(
    stream: &Arc<CudaStream>,
    module: &Arc<CudaModule>,
    d_x: &CudaSlice<u32>,
) -> Result<Vec<u32>> {
    let n = i32::try_from(d_x.len())?;
    let config = lesson::one_thread_each(d_x.len(), BLOCK_SIZE);
    let mut d_keep = stream.alloc_zeros::<u32>(d_x.len())?;
    let mut d_kept_so_far = stream.alloc_zeros::<u32>(d_x.len())?;
    let mut d_out = stream.alloc_zeros::<u32>(d_x.len())?;
    let mark = module.load_function("mark")?;
    let compact = module.load_function("compact")?;

    // ANCHOR: filter
    let mut launch = stream.launch_builder(&mark);
    launch.arg(d_x).arg(&mut d_keep).arg(&LEAST).arg(&n);
    // SAFETY: both buffers hold n elements, and the kernel has a guard.
    unsafe { launch.launch(config) }?;

    scan(stream, module, &d_keep, &mut d_kept_so_far)?;

    let mut launch = stream.launch_builder(&compact);
    launch.arg(d_x).arg(&d_keep).arg(&d_kept_so_far).arg(&mut d_out).arg(&n);
    // SAFETY: each buffer holds n elements, and at most n are kept.
    unsafe { launch.launch(config) }?;

    let last = d_kept_so_far.slice(d_x.len() - 1..);
    let kept = stream.clone_dtoh(&last)?[0] as usize;
    let h_kept = stream.clone_dtoh(&d_out.slice(..kept))?;
    // ANCHOR_END: filter
    Ok(h_kept)
}

fn time_one_pass(
    bench: &Bench,
    stream: &Arc<CudaStream>,
    d_x: &CudaSlice<u32>,
    d_out: &mut CudaSlice<u32>,
) -> Result<f64> {
    ensure!(d_x.len() == d_out.len());
    let source = include_str!("../kernels/scan_fast.cu");
    let ptx = first_kernel::compile("kernels/scan_fast.cu", source)?;
    let kernel =
        stream.context().load_module(ptx)?.load_function("scan_one_pass")?;

    let n = i32::try_from(d_x.len())?;
    let tiles = d_x.len().div_ceil(TILE);
    let mut d_reports = stream.alloc_zeros::<u64>(tiles)?;
    let mut d_next_tile = stream.alloc_zeros::<u32>(1)?;
    let config = LaunchConfig {
        grid_dim: (tiles as u32, 1, 1),
        block_dim: (BLOCK_SIZE, 1, 1),
        shared_mem_bytes: 0,
    };
    bench.events("scan_one_pass", stream, || {
        stream.memset_zeros(&mut d_reports)?;
        stream.memset_zeros(&mut d_next_tile)?;
        let mut launch = stream.launch_builder(&kernel);
        launch.arg(d_x).arg(&mut *d_out);
        launch.arg(&mut d_reports).arg(&mut d_next_tile).arg(&n);
        // SAFETY: two whole buffers hold n elements. There is a cleared report and
        // a block of eight warps for each tile, and the counter starts at 0.
        unsafe { launch.launch(config) }?;
        Ok(())
    })
}

//! Chapter 14: a faster round trip, with pinned memory and then with two streams.

use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Parser;
use first_kernel::cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, PinnedHostSlice,
    PushKernelArg,
};
use first_kernel::lesson::{self, counted};
use first_kernel::timing::Bench;

/// Times the round trip of 50 million elements: from Vecs, from pinned memory,
/// and in pieces that overlap.
#[derive(Parser)]
struct Args {
    /// Elements in each array [default: as stated above, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Streams that take the pieces in turn
    #[arg(long, default_value = "2")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=8))]
    streams: u8,
    /// Timed runs of each part
    #[arg(long, default_value = "20", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let source = include_str!("../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;

    let mut bench = Bench::start(&ctx, "streams", args.repeats)?;
    let n = bench.size(args.size, 50_000_000);
    lesson::require_memory(&ctx, 3 * n * size_of::<f32>())?;
    bench.section(counted(n, "element"));
    let a = lesson::random(n, 1);
    let b = lesson::random(n, 2);
    let mut out = vec![0.0; n];

    let mut one_stream = new_streams(&ctx, 1, n)?;
    let pageable = bench.clock("pageable round trip", || {
        add(&ctx, &kernel, &mut one_stream, &a, &b, &mut out)
    })?;
    check_and_clear(&a, &b, &mut out)?;

    let (pinned_a, pinned_b, mut pinned_out) = bench
        .once("pinning, once", || {
            Ok((pin(&ctx, &a)?, pin(&ctx, &b)?, pin(&ctx, &out)?))
        })?;
    let h_a = pinned_a.as_slice()?;
    let h_b = pinned_b.as_slice()?;
    let h_out = pinned_out.as_mut_slice()?;
    let pinned = bench.clock("pinned round trip", || {
        add(&ctx, &kernel, &mut one_stream, h_a, h_b, h_out)
    })?;
    check_and_clear(h_a, h_b, h_out)?;

    let upload = bench.clock("pinned upload alone", || {
        let StreamBuffers { stream, d_a, d_b, .. } = &mut one_stream[0];
        stream.memcpy_htod(&pinned_a, d_a)?;
        stream.memcpy_htod(&pinned_b, d_b)?;
        stream.synchronize()?;
        Ok(())
    })?;
    bench.figure("upload speed", 8.0 * n as f64 / upload / 1e6, "GB/s");
    bench.figure("speed-up from pinning", pageable / pinned, "times");
    drop(one_stream);

    for pieces in [1, 2, 4, 10, 25, 100, 250, 1000] {
        let count = pieces.min(usize::from(args.streams));
        let mut streams = new_streams(&ctx, count, n.div_ceil(pieces))?;
        bench.clock(&counted(pieces, "piece"), || {
            add(&ctx, &kernel, &mut streams, h_a, h_b, h_out)
        })?;
        check_and_clear(h_a, h_b, h_out)?;
    }
    bench.finish();
    Ok(())
}

// ANCHOR: pin
/// Copies `values` into new pinned memory.
fn pin(ctx: &Arc<CudaContext>, values: &[f32]) -> Result<PinnedHostSlice<f32>> {
    let n = values.len();
    // SAFETY: the memory starts uninitialised, and is filled before it is read.
    let allocated = unsafe { ctx.alloc_pinned_with_flags::<f32>(n, 0) };
    let mut pinned = allocated.context("cannot pin that much memory")?;

    let start = pinned.as_mut_ptr()?;
    // SAFETY: both arrays hold `n` floats, and nothing else uses the new one.
    unsafe { start.copy_from(values.as_ptr(), n) };
    Ok(pinned)
}
// ANCHOR_END: pin

/// A stream, and the device buffers that only this stream uses.
struct StreamBuffers {
    stream: Arc<CudaStream>,
    d_a: CudaSlice<f32>,
    d_b: CudaSlice<f32>,
    d_out: CudaSlice<f32>,
}

/// Makes `count` streams, each with room for a piece of `piece_len` elements.
fn new_streams(
    ctx: &Arc<CudaContext>,
    count: usize,
    piece_len: usize,
) -> Result<Vec<StreamBuffers>> {
    // ANCHOR: streams
    let mut streams = Vec::new();
    for _ in 0..count {
        let stream = ctx.new_stream()?;
        let d_a = stream.alloc_zeros(piece_len)?;
        let d_b = stream.alloc_zeros(piece_len)?;
        let d_out = stream.alloc_zeros(piece_len)?;
        streams.push(StreamBuffers { stream, d_a, d_b, d_out });
    }
    // ANCHOR_END: streams
    Ok(streams)
}

/// Adds two arrays, in pieces as long as the streams' buffers.
fn add(
    ctx: &CudaContext,
    kernel: &CudaFunction,
    streams: &mut [StreamBuffers],
    h_a: &[f32],
    h_b: &[f32],
    h_out: &mut [f32],
) -> Result<()> {
    assert!(h_a.len() == h_out.len() && h_b.len() == h_out.len());
    // ANCHOR: wait
    // SAFETY: the lengths are equal, and we wait before the borrows end.
    let queued = unsafe { queue_pieces(kernel, streams, h_a, h_b, h_out) };
    ctx.synchronize()?;
    queued
    // ANCHOR_END: wait
}

/// Queues a round trip for each piece, and returns without waiting.
///
/// # Safety
/// The three slices must have the same length. The device goes on using them
/// after their borrows end, so wait for every stream before you touch or free one.
unsafe fn queue_pieces(
    kernel: &CudaFunction,
    streams: &mut [StreamBuffers],
    h_a: &[f32],
    h_b: &[f32],
    h_out: &mut [f32],
) -> Result<()> {
    let n = h_out.len();
    let piece_len = streams[0].d_out.len();
    // ANCHOR: pieces
    for piece in 0..n.div_ceil(piece_len) {
        let start = piece * piece_len;
        let end = n.min(start + piece_len);
        let turn = piece % streams.len();
        let StreamBuffers { stream, d_a, d_b, d_out } = &mut streams[turn];

        stream.memcpy_htod(&h_a[start..end], d_a)?;
        stream.memcpy_htod(&h_b[start..end], d_b)?;

        let config = lesson::one_thread_each(end - start, 256);
        let len = i32::try_from(end - start)?;
        let mut launch = stream.launch_builder(kernel);
        launch.arg(&*d_a).arg(&*d_b).arg(&mut *d_out).arg(&len);
        // SAFETY: the kernel takes three float buffers and an int. It touches
        // only elements below `len`, and each buffer has at least that many.
        unsafe { launch.launch(config) }?;

        let sums = d_out.slice(..end - start);
        stream.memcpy_dtoh(&sums, &mut h_out[start..end])?;
    }
    // ANCHOR_END: pieces
    Ok(())
}

/// Clears the sums after checking them, so that the next method must write its own.
fn check_and_clear(a: &[f32], b: &[f32], out: &mut [f32]) -> Result<()> {
    lesson::verify(out, |i| a[i] + b[i])?;
    out.fill(0.0);
    Ok(())
}

//! Chapter 15: take many steps on data that stays on the device.

use anyhow::{Context, Result};
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUgraphInstantiate_flags;
use first_kernel::cudarc::driver::sys::CUstreamCaptureMode::*;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas};

const STEPS: i32 = 100;
const RATE: f32 = 1.0001;

/// Takes 1,000 savings accounts through 100 steps, in four ways.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
}

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let n = flags.size.unwrap_or(1_000);

    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, 5 * n * size_of::<f32>())?;

    let source = include_str!("../kernels/resident.cu");
    let ptx = first_kernel::compile("kernels/resident.cu", source)?;
    let module = ctx.load_module(ptx)?;
    let one_step = module.load_function("one_step")?;
    let many_steps = module.load_function("many_steps")?;

    let len = n as i32;
    let config = LaunchConfig {
        grid_dim: ((n as u32).div_ceil(flags.block_size), 1, 1),
        block_dim: (flags.block_size, 1, 1),
        shared_mem_bytes: 0,
    };

    let h_opening = lesson::random(n, 1);
    let h_deposit = lesson::random(n, 2);
    let mut expected = h_opening.clone();
    for _ in 0..STEPS {
        for i in 0..n {
            expected[i] = expected[i].mul_add(RATE, h_deposit[i]);
        }
    }

    // Resident data: upload once, launch for each step, and download once.
    // ANCHOR: upload
    let mut d_balance = stream.clone_htod(&h_opening)?;
    let d_deposit = stream.clone_htod(&h_deposit)?;
    // ANCHOR_END: upload
    // ANCHOR: chain
    for _ in 0..STEPS {
        let mut launch = stream.launch_builder(&one_step);
        launch.arg(&mut d_balance).arg(&d_deposit).arg(&len).arg(&RATE);
        // SAFETY: the kernel takes two float buffers, an int and a float. Each
        // buffer has n elements, and a thread touches only its own, below n.
        unsafe { launch.launch(config) }?;
    }
    // ANCHOR_END: chain
    // ANCHOR: download
    stream.synchronize()?;
    let h_balance = stream.clone_dtoh(&d_balance)?;
    // ANCHOR_END: download
    lesson::verify(&h_balance, |i| expected[i])?;
    println!("First balance, chained:            {}", h_balance[0]);

    // Slow on purpose: a round trip for each step.
    // ANCHOR: every_step
    let mut h_balance = h_opening.clone();
    for _ in 0..STEPS {
        let mut d_balance = stream.clone_htod(&h_balance)?;
        let d_deposit = stream.clone_htod(&h_deposit)?;
        let mut launch = stream.launch_builder(&one_step);
        launch.arg(&mut d_balance).arg(&d_deposit).arg(&len).arg(&RATE);
        // SAFETY: the kernel and the buffers' lengths are those of the chain.
        unsafe { launch.launch(config) }?;
        h_balance = stream.clone_dtoh(&d_balance)?;
    }
    // ANCHOR_END: every_step
    lesson::verify(&h_balance, |i| expected[i])?;
    println!("First balance, copying every step: {}", h_balance[0]);

    // Fused: one launch takes all the steps.
    let mut d_balance = stream.clone_htod(&h_opening)?;
    // ANCHOR: fused
    let mut launch = stream.launch_builder(&many_steps);
    launch.arg(&mut d_balance).arg(&d_deposit).arg(&len).arg(&RATE).arg(&STEPS);
    // SAFETY: the kernel takes two float buffers, an int, a float and an int.
    // Each buffer has n elements, and a thread touches only its own, below n.
    unsafe { launch.launch(config) }?;
    // ANCHOR_END: fused
    stream.synchronize()?;
    let h_balance = stream.clone_dtoh(&d_balance)?;
    lesson::verify(&h_balance, |i| expected[i])?;
    println!("First balance, fused:              {}", h_balance[0]);

    // A graph: record the chain, and then run it with one call.
    // ANCHOR: prepare
    // SAFETY: tracking orders the uses of a buffer on different streams. Each
    // buffer in this program is allocated, used and freed on a single stream.
    unsafe { ctx.disable_event_tracking() };
    let stream = ctx.new_stream()?;
    let mut d_balance = stream.clone_htod(&h_opening)?;
    let d_deposit = stream.clone_htod(&h_deposit)?;
    // ANCHOR_END: prepare
    // ANCHOR: capture
    stream.begin_capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    for _ in 0..STEPS {
        let mut launch = stream.launch_builder(&one_step);
        launch.arg(&mut d_balance).arg(&d_deposit).arg(&len).arg(&RATE);
        // SAFETY: the kernel and the buffers' lengths are those of the chain.
        // The buffers are declared before the graph, so they outlive it.
        unsafe { launch.launch(config) }?;
    }
    let graph = stream.end_capture(CUgraphInstantiate_flags(0))?;
    let graph = graph.context("the capture made no graph")?;

    graph.launch()?;
    // ANCHOR_END: capture
    stream.synchronize()?;
    let h_balance = stream.clone_dtoh(&d_balance)?;
    lesson::verify(&h_balance, |i| expected[i])?;
    println!("First balance, as a graph:         {}", h_balance[0]);

    println!("All results match the CPU's ({} checked).", commas(4 * n));
    Ok(())
}

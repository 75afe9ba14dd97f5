//! Chapter 22: one struct and one function serve both the host and the kernel.

use anyhow::Result;
use clap::Parser;
use first_kernel::CheckedKernel;
use first_kernel::cudarc::driver::DeviceRepr;
use first_kernel::lesson::{self, commas};

// ANCHOR: host
mod ball {
    include!("../kernels/rust/ball.rs");
}
use ball::Ball;

// SAFETY: a `Ball` is `#[repr(C)]`, and holds only numbers.
unsafe impl DeviceRepr for Ball {}
// ANCHOR_END: host

const SECONDS: f32 = 0.01;
const STEPS: u32 = 200;

/// Drops a thousand balls, on the device and on the CPU.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: lesson::SizeFlags,
}

fn main() -> Result<()> {
    let Args { flags } = lesson::args();
    let n = flags.size.unwrap_or(1000);
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, n * size_of::<Ball>())?;

    // ANCHOR: compile
    let ptx = first_kernel::compile_rust_with_modules(
        "kernels/rust/bounce.rs",
        include_str!("../kernels/rust/bounce.rs"),
        &[("ball", include_str!("../kernels/rust/ball.rs"))],
    )?;
    // ANCHOR_END: compile
    let kernel = CheckedKernel::load(&ctx, ptx, "bounce")?;

    let mut balls = Vec::new();
    for height in lesson::random(n, 1) {
        balls.push(Ball { height, speed: 0.0 });
    }
    let mut d_balls = stream.clone_htod(&balls)?;
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&mut d_balls).arg(&SECONDS).arg(&STEPS);
    // SAFETY: the arguments are checked, and the kernel has no `unsafe`.
    unsafe { launch.launch(lesson::one_thread_each(n, flags.block_size)) }?;
    let from_device = stream.clone_dtoh(&d_balls)?;

    // ANCHOR: check
    for ball in &mut balls {
        for _ in 0..STEPS {
            ball::step(ball, SECONDS);
        }
    }
    lesson::verify(&from_device, |i| balls[i])?;
    // ANCHOR_END: check
    println!("The first ball: {:?}", from_device[0]);
    println!("All results match the CPU's ({} checked).", commas(n));
    Ok(())
}

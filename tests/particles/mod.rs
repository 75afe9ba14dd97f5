//! A kernel with a header, a define and a template, on a struct that it shares with Rust.

use first_kernel::cudarc::driver::{DeviceRepr, LaunchConfig};
use first_kernel::{CheckedKernel, Compiler, Error};

// ANCHOR: particle
/// Keep in step with particle.h.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Particle {
    position: f32,
    speed: f32,
    bounces: u32,
}

// SAFETY: it is `repr(C)`, and any bytes make valid numbers.
unsafe impl DeviceRepr for Particle {}
// ANCHOR_END: particle

#[test]
#[ignore = "needs NVRTC"]
fn particles_bounce_off_the_wall() -> Result<(), Error> {
    first_kernel_nvrtc::set_up().unwrap();
    // ANCHOR: compile
    let ctx = first_kernel::open()?;
    let compiled = Compiler::new(&ctx)
        .header("particle.h", include_str!("particle.h"))
        .define("WALL", 10)
        .instance("drift<4>")
        .compile("drift.cu", include_str!("drift.cu"))?;
    let name = compiled.name_of("drift<4>")?;
    let kernel = CheckedKernel::load(&ctx, compiled.ptx(), name)?;
    // ANCHOR_END: compile

    // ANCHOR: launch
    let slow = Particle { position: 0.0, speed: 1.0, bounces: 0 };
    let fast = Particle { position: 0.0, speed: 4.0, bounces: 0 };
    let stream = ctx.default_stream();
    let mut d_particles = stream.clone_htod(&[slow, fast])?;

    let config = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (32, 1, 1), shared_mem_bytes: 0 };
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&mut d_particles).arg(&2i32);
    // SAFETY: the buffer holds 2 particles, and the guard keeps every thread below 2.
    unsafe { launch.launch(config) }?;

    let after = stream.clone_dtoh(&d_particles)?;
    assert_eq!(after[0], Particle { position: 4.0, speed: 1.0, bounces: 0 });
    assert_eq!(after[1], Particle { position: 8.0, speed: -4.0, bounces: 1 });
    // ANCHOR_END: launch
    Ok(())
}

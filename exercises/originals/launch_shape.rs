// Repair: this adds 1,024 elements correctly, but not 1,003, and not 10.
// Choose a launch configuration for every length, from one to over a million.
use anyhow::Result;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::exercise::Job;

fn shape(len: u32) -> LaunchConfig {
    let threads = 256;
    let blocks = len / threads;
    LaunchConfig {
        grid_dim: (blocks, 1, 1),
        block_dim: (threads, 1, 1),
        shared_mem_bytes: 0,
    }
}

pub fn run(job: &Job) -> Result<Vec<f32>> {
    let (stream, n) = (&job.stream, job.a.len());
    let d_a = stream.clone_htod(&job.a)?;
    let d_b = stream.clone_htod(&job.b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    let len = n as i32;
    let mut launch = stream.launch_builder(&job.kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: the kernel guards its index, and each buffer has n elements.
    unsafe { launch.launch(shape(n as u32)) }?;

    Ok(stream.clone_dtoh(&d_out)?)
}

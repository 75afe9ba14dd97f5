use anyhow::Result;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::exercise::Job;
use first_kernel::lesson::one_thread_each;

pub fn run(job: &Job) -> Result<Vec<f32>> {
    let (stream, n) = (&job.stream, job.a.len());
    let config = one_thread_each(n, 256); // a launch configuration that covers n elements

    let d_a = stream.clone_htod(&job.a)?;
    let d_b = stream.clone_htod(&job.b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    let len = n as i32;
    let mut launch = stream.launch_builder(&job.kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: the kernel guards its index, and each buffer has n elements.
    unsafe { launch.launch(config) }?;

    Ok(stream.clone_dtoh(&d_out)?)
}

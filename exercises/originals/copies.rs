// Repair: this should return the sums of job.a and job.b, using only one host
// buffer. Every line that it needs is here, but two are in the wrong place.
// The arrays have one element or more, and can be of any length.
use anyhow::Result;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::exercise::Job;
use first_kernel::lesson::one_thread_each;

pub fn run(job: &Job) -> Result<Vec<f32>> {
    let (stream, n) = (&job.stream, job.a.len());
    let mut h_buffer = vec![0.0; n];
    let mut d_a = stream.alloc_zeros::<f32>(n)?;
    let mut d_b = stream.alloc_zeros::<f32>(n)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    h_buffer.copy_from_slice(&job.a);
    stream.memcpy_htod(&h_buffer, &mut d_a)?;
    stream.memcpy_htod(&h_buffer, &mut d_b)?;
    h_buffer.copy_from_slice(&job.b);
    stream.memcpy_dtoh(&d_out, &mut h_buffer)?;

    let len = n as i32;
    let mut launch = stream.launch_builder(&job.kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: the kernel guards its index, and each buffer has n elements.
    unsafe { launch.launch(one_thread_each(n, 256)) }?;

    Ok(h_buffer)
}

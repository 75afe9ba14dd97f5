// Repair: every call succeeds, but the result is not the sums of job.a and job.b.
// The result must still come back through pinned memory.
// The arrays have one element or more, and can be of any length.
use anyhow::Result;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::exercise::Job;
use first_kernel::lesson::one_thread_each;

pub fn run(job: &Job) -> Result<Vec<f32>> {
    let (stream, n) = (&job.stream, job.a.len());
    // SAFETY: the memory is filled on the next line, before anything reads it.
    let mut h_out = unsafe { stream.context().alloc_pinned_with_flags(n, 0) }?;
    h_out.as_mut_slice()?.fill(0.0f32);
    let d_a = stream.clone_htod(&job.a)?;
    let d_b = stream.clone_htod(&job.b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    let len = n as i32;
    let mut launch = stream.launch_builder(&job.kernel);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&len);
    // SAFETY: the kernel guards its index, and each buffer has n elements.
    unsafe { launch.launch(one_thread_each(n, 256)) }?;

    stream.memcpy_dtoh(&d_out, &mut h_out)?;
    Ok(h_out.as_slice()?.to_vec())
}

// Finish: return the sums of job.a and job.b, computed on the device.
// job.kernel is vector_add(const float* a, const float* b, float* out, int n).
// The arrays have one element or more, and can be of any length.
use anyhow::Result;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::exercise::Job;
use first_kernel::lesson::one_thread_each;

pub fn run(job: &Job) -> Result<Vec<f32>> {
    let (stream, n) = (&job.stream, job.a.len());
    let config = one_thread_each(n, 256); // a launch configuration that covers n elements

    // Copy the inputs in, make room for the output, launch, and copy it out.

    Ok(vec![0.0; n])
}

// Repair: with a weight of 1, this should return the sums of job.a and job.b.
// The arguments have three mistakes. The checked launch can find only two of them.
// Keep the kernel and the checked launch as they are.
// The arrays have one element or more, and can be of any length.
use anyhow::Result;
use first_kernel::CheckedKernel;
use first_kernel::exercise::Job;
use first_kernel::lesson::one_thread_each;

const SOURCE: &str = r#"
extern "C" __global__ void weighted_add(float* out, const float* a, const float* b,
                                        float weight, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + weight * b[i];
    }
}"#;

pub fn run(job: &Job) -> Result<Vec<f32>> {
    let (stream, n) = (&job.stream, job.a.len());
    let ptx = first_kernel::compile("weighted_add.cu", SOURCE)?;
    let kernel = CheckedKernel::load(stream.context(), ptx, "weighted_add")?;
    let d_a = stream.clone_htod(&job.a)?;
    let d_b = stream.clone_htod(&job.b)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    let (weight, len) = (1.0, n);
    let mut launch = kernel.launch_builder(stream);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&weight).arg(&len);
    // SAFETY: the arguments must match the kernel's. It guards its index, writes
    // only to `out`, and each buffer has n elements.
    unsafe { launch.launch(one_thread_each(n, 256)) }?;

    Ok(stream.clone_dtoh(&d_out)?)
}

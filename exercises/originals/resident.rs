// Repair: this adds job.b to job.a, job.steps times. The answer is right, but
// every step makes a round trip. Do it with two uploads and one download in all.
// There is at least one step, and the arrays have one element or more.
use anyhow::Result;
use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::exercise::Job;
use first_kernel::lesson::one_thread_each;

pub fn run(job: &Job) -> Result<Vec<f32>> {
    let (stream, n) = (&job.stream, job.a.len());
    let len = n as i32;
    let mut h_sums = job.a.clone();
    for _ in 0..job.steps {
        let d_sums = stream.clone_htod(&h_sums)?;
        let d_b = stream.clone_htod(&job.b)?;
        let mut d_next = stream.alloc_zeros::<f32>(n)?;
        let mut launch = stream.launch_builder(&job.kernel);
        launch.arg(&d_sums).arg(&d_b).arg(&mut d_next).arg(&len);
        // SAFETY: the kernel guards its index, and each buffer has n elements.
        unsafe { launch.launch(one_thread_each(n, 256)) }?;
        h_sums = stream.clone_dtoh(&d_next)?;
    }
    Ok(h_sums)
}

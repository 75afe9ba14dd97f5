//! Does your job belong on the GPU? Fill in the five numbered places here, and put
//! your kernels in kernels/my_job.cu. No test depends on either file.

use anyhow::Result;
use first_kernel::{judge, lesson};
use rayon::prelude::*;

// 1. The types of the elements: f32, f64, or integers of up to 32 bits.
type In = f32;
type Out = f32;

// 2. The input arrays for a job of size `n`, whatever that means for yours. There
// may be any number, of any lengths. Make them resemble your real data.
fn inputs(n: usize) -> Vec<Vec<In>> {
    vec![lesson::random(n, 1), lesson::random(n, 2)]
}

// 3. Your best CPU code for the whole job. It is timed with one of rayon's threads,
// and then with all of them. For a loop that can use vector instructions, see
// `judge::with_widest_vectors`.
fn cpu(inputs: &[Vec<In>], _n: usize, out: &mut [Out]) {
    let a = &inputs[0];
    let b = &inputs[1];
    out.par_iter_mut().enumerate().for_each(|(i, result)| {
        *result = (-a[i]).exp() * b[i].sin();
    });
}

// 4. The GPU's buffers and launches, as many as you like. For a buffer between two
// launches, call `plan.scratch::<f32>(len)`. examples/two_chains/ has longer plans.
fn gpu(plan: &mut judge::Plan, n: usize) {
    let a = plan.input(0);
    let b = plan.input(1);
    let out = plan.output(n);
    let config = plan.one_thread_each(n);
    plan.launch("my_job", config).arg(a).arg(b).arg(out).arg(n as i32);
}

fn main() -> Result<()> {
    let chain = judge::Chain {
        name: "my_job",
        file: "kernels/my_job.cu",
        source: first_kernel::source_text(include_bytes!("../kernels/my_job.cu")),
        inputs,
        cpu,
        gpu,
        // 5. The sizes to try. The verdict is for the largest, so make that the
        // size of your real job.
        sizes: &[1_000, 10_000, 100_000, 1_000_000, 10_000_000],
        // A result must be within this fraction of the CPU's, or this distance.
        // For integers, make both 0.
        tolerance: judge::Tolerance { relative: 1e-5, absolute: 0.0 },
    };
    // SAFETY: the judge checks the arguments' types. You promise that the kernels
    // stay within their arrays, leave the inputs as they are, and have no races.
    unsafe { judge::run_chain(&chain, &lesson::args()) }
}

// Square each element, with any number of threads, even one. Besides `mine`, an
// `Output` has a method for this.

use first_kernel_device::*;

#[kernel]
fn square(input: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    if let Some(mine) = out.mine() {
        *mine = input[i] * input[i];
    }
}

// Move each element of `y` the fraction `t` of the way to the same element of `x`.
// There is a thread for each element.

use first_kernel_device::*;

#[kernel]
fn blend(t: f32, x: &[f32], mut y: Output<f32>) {
    let i = global_idx().x;
    if let Some(mine) = y.mine() {
        *mine = t * x[i];
    }
}

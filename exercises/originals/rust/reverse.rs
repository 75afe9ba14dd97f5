// Copy `input` to `out` in reverse. The two have the same length, and there are at
// least that many threads.

use first_kernel_device::*;

#[kernel]
fn reverse(input: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    if let Some(mine) = out.mine() {
        *mine = input[i];
    }
}

// Each element of `out` is the sum of the same element of `input` and its two
// neighbours. A missing neighbour counts as 0. There is a thread for each element.

use first_kernel_device::*;

#[kernel]
fn neighbours(input: &[i32], mut out: Output<i32>) {
    let i = global_idx().x;
    if let Some(sum) = out.mine() {
        let left = input[i - 1];
        let right = input[i + 1];
        *sum = left + input[i] + right;
    }
}

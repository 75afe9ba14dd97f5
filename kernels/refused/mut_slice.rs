// Wrong on purpose: this does not compile.

// launch: sum_race<<<4, 256>>>(counting(1024), zeros(1))

use first_kernel_device::*;

// ANCHOR: race
#[kernel]
fn sum_race(x: &[u32], total: &mut [u32]) {
    total[0] += x[global_idx().x];
}
// ANCHOR_END: race

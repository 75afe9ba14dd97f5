// Add one to counts[d] for each digit d. There is a thread for each digit. This needs
// no `unsafe`, if `counts` has the right type.

use first_kernel_device::*;

#[kernel]
fn histogram(digits: &[i32], counts: *mut [i32]) {
    if let Some(&digit) = digits.get(global_idx().x) {
        // SAFETY: none. Can two threads hold the same digit?
        unsafe { (*counts)[digit as usize] += 1 };
    }
}

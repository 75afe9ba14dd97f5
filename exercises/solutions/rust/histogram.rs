use first_kernel_device::*;

#[kernel]
fn histogram(digits: &[i32], counts: &[AtomicI32]) {
    if let Some(&digit) = digits.get(global_idx().x) {
        counts[digit as usize].fetch_add(1, Relaxed);
    }
}

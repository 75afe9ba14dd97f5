// Each element of `out` says how far the same element of `input` lies below the highest
// in its block. Heights lie within a million of zero. A block has 32, 64, 128 or 256
// threads, and the last may have spare ones.

use first_kernel_device::*;

#[kernel]
fn below_peak(input: &[i32], mut out: Output<i32>) {
    shared!(highest: [i32; 256]);
    let t = thread_idx().x;
    let height = input.get(global_idx().x).copied().unwrap_or(0);

    // SAFETY: none yet. What makes sure that an element is ready to read?
    let peak = unsafe {
        (*highest)[t] = height;
        let mut half = block_dim().x / 2;
        while half > 0 {
            if t < half {
                (*highest)[t] = (*highest)[t].max((*highest)[t + half]);
            }
            half /= 2;
        }
        (*highest)[0]
    };
    if let Some(depth) = out.mine() {
        *depth = peak - height;
    }
}

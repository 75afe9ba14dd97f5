use first_kernel_device::*;

const LOWEST: i32 = -1_000_000;

#[kernel]
fn below_peak(input: &[i32], mut out: Output<i32>) {
    shared!(highest: [i32; 256]);
    let t = thread_idx().x;
    let height = input.get(global_idx().x).copied().unwrap_or(LOWEST);

    // SAFETY: a thread writes only element t, every thread reaches each barrier,
    // and one lies between a write and another thread's read.
    let peak = unsafe {
        (*highest)[t] = height;
        sync_threads();
        let mut half = block_dim().x / 2;
        while half > 0 {
            if t < half {
                (*highest)[t] = (*highest)[t].max((*highest)[t + half]);
            }
            sync_threads();
            half /= 2;
        }
        (*highest)[0]
    };
    if let Some(depth) = out.mine() {
        *depth = peak - height;
    }
}

// Wrong on purpose: sum_shared, without the barrier in its loop.

// launch: sum_no_barrier<<<4, 256>>>(counting(1000), zeros(1))

use first_kernel_device::*;

const BLOCK: usize = 256;

#[kernel]
fn sum_no_barrier(x: &[u32], total: &[AtomicU32]) {
    shared!(partial: [u32; BLOCK]);
    let t = thread_idx().x;
    let value = x.get(global_idx().x).copied().unwrap_or(0);

    // SAFETY: none. A round reads what the round before may not have written.
    unsafe {
        (*partial)[t] = value;
        sync_threads();
        let mut half = BLOCK / 2;
        while half > 0 {
            if t < half {
                (*partial)[t] += (*partial)[t + half];
            }
            half /= 2;
        }
        if t == 0 {
            total[0].fetch_add((*partial)[0], Relaxed);
        }
    }
}

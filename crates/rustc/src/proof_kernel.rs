// The kernel that `proof` compiles and runs. It is no module of this crate.

use core::sync::atomic::Ordering::{Acquire, Release};
use first_kernel_device::*;

#[kernel]
fn proof(large: f32, lock: &[AtomicU32], total: *mut [u32]) {
    shared!(parts: [u32; 64]);
    let t = thread_idx().x;
    // SAFETY: each thread writes its own part before the barrier, and the lock guards the total.
    unsafe {
        (*parts)[t] = t as u32 + (large % 3.0) as u32;
        sync_threads();
        if t == 0 {
            while lock[0].swap(1, Acquire) != 0 {}
            (*total)[0] += (*parts).iter().sum::<u32>();
            lock[0].fetch_sub(1, Release);
        }
    }
}

// Each kernel orders plain accesses with atomics, and leaves the number of its blocks in `total`.

// launch: swap_lock<<<64, 1>>>(zeros(1), zeros(1))
// launch: ticket_lock<<<64, 1>>>(zeros(2), zeros(1))
// launch: last_block<<<64, 1>>>(zeros(1), zeros(1), zeros(64))

use core::sync::atomic::Ordering::*;
use first_kernel_device::*;

#[kernel]
fn swap_lock(lock: &[AtomicU32], total: *mut [u32]) {
    while lock[0].swap(1, Acquire) != 0 {}
    unsafe { (*total)[0] += 1 };
    lock[0].swap(0, Release);
}

#[kernel]
fn ticket_lock(lock: &[AtomicU32], total: *mut [u32]) {
    let ticket = lock[0].fetch_add(1, Relaxed);
    while lock[1].load(Acquire) != ticket {}
    unsafe { (*total)[0] += 1 };
    lock[1].fetch_add(1, Release);
}

#[kernel]
fn last_block(done: &[AtomicU32], total: *mut [u32], parts: *mut [u32]) {
    unsafe {
        (*parts)[block_idx().x] = 1;
        if done[0].fetch_add(1, SeqCst) as usize == grid_dim().x - 1 {
            (*total)[0] = (*parts).iter().sum();
        }
    }
}

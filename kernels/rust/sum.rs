// Chapter 11's sums, in Rust. Each adds to total[0], which the host must clear.

// launch: sum_atomic<<<4, 256>>>(counting(1000), zeros(1))
// launch: sum_shared<<<4, 256>>>(counting(1000), zeros(1))
// launch: sum_shuffle<<<4, 256>>>(counting(1000), zeros(1))

use first_kernel_device::*;

// ANCHOR: atomic
#[kernel]
fn sum_atomic(x: &[u32], total: &[AtomicU32]) {
    if let Some(&value) = x.get(global_idx().x) {
        total[0].fetch_add(value, Relaxed);
    }
}
// ANCHOR_END: atomic

const BLOCK: usize = 256;

/// Is the block `threads` by 1 by 1? Unlike `&&`, `&` and `|` need no branch.
fn has_block_size(threads: usize) -> bool {
    let block = block_dim();
    (block.x == threads) & (block.y | block.z == 1)
}

// ANCHOR: shared
#[kernel]
fn sum_shared(x: &[u32], total: &[AtomicU32]) {
    shared!(partial: [u32; BLOCK]);
    let t = thread_idx().x;
    let value = x.get(global_idx().x).copied().unwrap_or(0);
    assert!(has_block_size(BLOCK));

    // SAFETY: a thread writes only element t, and in the same round no other
    // reads it. Every thread reaches each barrier.
    unsafe {
        (*partial)[t] = value;
        sync_threads();
        let mut half = BLOCK / 2;
        while half > 0 {
            if t < half {
                (*partial)[t] += (*partial)[t + half];
            }
            sync_threads();
            half /= 2;
        }
        if t == 0 {
            total[0].fetch_add((*partial)[0], Relaxed);
        }
    }
}
// ANCHOR_END: shared

/// Only lane 0 gets the whole sum.
///
/// # Safety
/// All 32 lanes must call this.
unsafe fn warp_sum(mut value: u32) -> u32 {
    for half in [16, 8, 4, 2, 1] {
        // SAFETY: the caller's promise.
        value += unsafe { shuffle_down(value, half) };
    }
    value
}

#[kernel]
fn sum_shuffle(x: &[u32], total: &[AtomicU32]) {
    assert!(has_block_size(BLOCK));
    shared!(warp_sums: [u32; BLOCK / 32]);
    let warp = thread_idx().x / 32;
    let lane = thread_idx().x % 32;
    let value = x.get(global_idx().x).copied().unwrap_or(0);

    // SAFETY: whole warps shuffle, each writes its own element before the
    // barrier, and every thread reaches that.
    unsafe {
        let sum = warp_sum(value);
        if lane == 0 {
            (*warp_sums)[warp] = sum;
        }
        sync_threads();
        if warp == 0 {
            let part = if lane < BLOCK / 32 { (*warp_sums)[lane] } else { 0 };
            let sum = warp_sum(part);
            if lane == 0 {
                total[0].fetch_add(sum, Relaxed);
            }
        }
    }
}

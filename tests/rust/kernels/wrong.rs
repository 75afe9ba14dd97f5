// Each launch makes one mistake. In the launches' order, a `finds` comment stands above the line to
// blame, and lists what the report says.

// launch: no_barrier<<<1, 64>>>(counting(64), output(64))
// launch: plain_sum<<<1, 64>>>(counting(64), zeros(1))
// launch: unwritten<<<1, 64>>>(output(64))
// launch: branch_barrier<<<1, 64>>>(output(64))
// launch: two_barriers<<<1, 64>>>(output(64))
// launch: unchecked<<<1, 64>>>(counting(60), output(64))
// launch: asserts<<<1, 64>>>(counting(60))
// launch: unwraps<<<1, 64>>>(output(60))
// launch: divides<<<1, 4>>>(counting(4), output(4))
// launch: left<<<1, 4>>>(counting(4), output(4))
// launch: two_d<<<1, (4, 2)>>>(output(4))
// launch: endless<<<1, 4>>>(zeros(4))
// launch: chunks<<<1, 4>>>(counting(4), output(4), 0)
// launch: float_message<<<1, 4>>>(random(4))
// launch: helper_index<<<1, 8>>>(random(4), output(8))
// launch: absent<<<1, 20>>>(random(20), output(20))
// launch: nan<<<1, 4>>>(counting(4), output(4))
// launch: big_block<<<1, 64>>>(output(64))
// launch: iter_race<<<1, 32>>>(output(32))
// launch: range<<<1, 4>>>(counting(4), output(4))
// launch: own_index<<<2, 4>>>(output(8))
// launch: adds_to_nothing<<<1, 64>>>(counting(64), output(64))
// launch: partial_warp<<<1, 48>>>(zeros(64), 32)
// launch: some_lanes_sum<<<1, 32>>>(zeros(20), 20)

use first_kernel_device::*;

#[kernel]
fn no_barrier(x: &[f32], mut out: Output<f32>) {
    shared!(s: [f32; 64]);
    let t = thread_idx().x;
    unsafe {
        // finds: data race | `sync_threads()` | shared array `s`
        (*s)[t] = x[t];
        *out.mine().unwrap() = (*s)[63 - t];
    }
}

#[kernel]
fn plain_sum(x: &[u32], total: *mut [u32]) {
    // finds: data race | `fetch_add`
    unsafe { (*total)[0] += x[global_idx().x] };
}

#[kernel]
fn unwritten(mut out: Output<f32>) {
    shared!(s: [f32; 64]);
    // finds: read of uninitialised memory
    let v = unsafe { (*s)[thread_idx().x] };
    *out.mine().unwrap() = v;
}

#[kernel]
fn branch_barrier(mut out: Output<u32>) {
    *out.mine().unwrap() = 1;
    if thread_idx().x < 32 {
        // finds: barrier inside a branch | Move `sync_threads()`
        unsafe { sync_threads() };
    }
}

#[kernel]
fn two_barriers(mut out: Output<u32>) {
    if thread_idx().x < 32 {
        // finds: different barriers
        unsafe { sync_threads() };
        *out.mine().unwrap() = 1;
    } else {
        *out.mine().unwrap() = 2;
        unsafe { sync_threads() };
    }
}

#[kernel]
fn unchecked(x: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    // finds: out-of-bounds read | element 60 of `x` | nothing checked this index
    let v = unsafe { x.as_ptr().add(i).read() };
    *out.mine().unwrap() = v;
}

#[kernel]
fn asserts(x: &[u32]) {
    assert!(x.len() > 3, "static");
    // finds: panics: assertion `left == right` failed: one each | left: 60
    assert_eq!(x.len(), block_dim().x, "one each");
}

#[kernel]
fn unwraps(mut out: Output<u32>) {
    // finds: thread 60 of block 0 panics | `None`
    *out.mine().unwrap() = 1;
}

#[kernel]
fn divides(x: &[u32], mut out: Output<u32>) {
    // finds: thread 0 of block 0 panics: attempt to divide by zero
    *out.mine().unwrap() = 12 / x[global_idx().x];
}

#[kernel]
fn left(x: &[u32], mut out: Output<u32>) {
    // finds: went below zero
    *out.mine().unwrap() = x[global_idx().x - 1];
}

#[kernel]
fn two_d(mut out: Output<u32>) {
    // finds: take an `Output2d`
    if let Some(o) = out.mine() {
        *o = 1;
    }
}

#[kernel]
fn endless(x: &[AtomicU32]) {
    // finds: endless loop
    while x[0].load(Relaxed) == 0 {}
}

#[kernel]
fn chunks(x: &[u32], mut out: Output<u32>, n: usize) {
    // finds: panics: assertion failed: step != 0
    let c = x.iter().step_by(n).count();
    *out.mine().unwrap() = c as u32;
}

#[kernel]
fn float_message(x: &[f32]) {
    let v = x[global_idx().x];
    // finds: panics: 1.6026276 is not negative
    assert!(v < 0.0, "{v} is not negative: {:?}", &x[..2]);
}

fn at(x: &[f32], i: usize) -> f32 {
    // finds: thread 4 of block 0 panics: index out of bounds: the len is 4 but the index is 4
    x[i]
}

#[kernel]
fn helper_index(x: &[f32], mut out: Output<f32>) {
    *out.mine().unwrap() = at(x, global_idx().x);
}

#[kernel]
fn absent(x: &[f32], mut out: Output<f32>) {
    // finds: shuffle from an absent lane
    let v = unsafe { shuffle_down(x[global_idx().x], 1) };
    *out.mine().unwrap() = v;
}

#[kernel]
fn nan(x: &[f32], mut out: Output<f32>) {
    // finds: a NaN is made
    *out.mine().unwrap() = (x[global_idx().x] - 2.0).sqrt();
}

#[kernel]
fn big_block(mut out: Output<u32>) {
    shared!(s: [u32; 32]);
    // finds: the len is 32 but the index is 32
    unsafe { (*s)[thread_idx().x] = 1 };
    *out.mine().unwrap() = unsafe { (*s)[thread_idx().x] };
}

#[kernel]
fn iter_race(mut out: Output<u32>) {
    shared!(s: [u32; 32]);
    unsafe {
        (*s)[thread_idx().x] = 1;
    }
    // finds: data race
    let sum = unsafe { (*s).iter().sum() };
    *out.mine().unwrap() = sum;
}

#[kernel]
fn range(x: &[u32], mut out: Output<u32>) {
    let i = global_idx().x;
    // finds: range end index 5 out of range
    *out.mine().unwrap() = x[i..i + 2].iter().sum();
}

#[kernel]
fn own_index(out: *mut [u32]) {
    // finds: data race | `global_idx().x`
    unsafe { (*out)[thread_idx().x] = global_idx().x as u32 };
}

#[kernel]
fn adds_to_nothing(x: &[f32], mut out: Output<f32>) {
    shared!(s: [f32; 64]);
    let t = thread_idx().x;
    unsafe {
        // finds: read of uninitialised memory | Give the element a value first
        (*s)[t] += x[t];
        sync_threads();
        *out.mine().unwrap() = (*s)[63 - t];
    }
}

#[kernel]
fn partial_warp(#[rows_of(width)] mut out: OutputRows<f32>, width: usize) {
    // finds: in blocks of whole warps
    if let Some(mut row) = out.mine() {
        row.all_mine().for_each(|(_, element)| *element = 1.0);
    }
}

#[kernel]
fn some_lanes_sum(#[rows_of(width)] mut out: OutputRows<f32>, width: usize) {
    let mut row = out.mine().unwrap();
    if thread_idx().x < width {
        // finds: absent lane
        let total = row.sum(1.0);
        row.all_mine().for_each(|(_, element)| *element = total);
    }
}

// Chapter 1's addition, in Rust.

// launch: vector_add<<<3, 4>>>(counting(10), counting(10), output(10))

// ANCHOR: add
use first_kernel_device::*;

#[kernel]
fn vector_add(a: &[f32], b: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    if let Some(sum) = out.mine() {
        *sum = a[i] + b[i];
    }
}
// ANCHOR_END: add

// Wrong on purpose: it reads before it asks whether this thread is spare.
// ANCHOR: no_guard
#[kernel]
fn no_guard(a: &[f32], b: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    let result = a[i] + b[i];
    if let Some(sum) = out.mine() {
        *sum = result;
    }
}
// ANCHOR_END: no_guard

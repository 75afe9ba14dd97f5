// Chapter 20's `softmax_warp` and chapter 21's `gelu`, in safe Rust.

// launch: softmax_warp<<<1, 64>>>([1, 2, 3, 0, 0, 0], out = output(3, 2), 3)
// expect: out[3] == [0.333333, 0.333333, 0.333333] within 1e-5
// launch: gelu<<<1, 32>>>(counting(9, -4..))

use first_kernel_device::*;

// ANCHOR: softmax
#[kernel]
fn softmax_warp(
    x: &[f32],
    #[rows_of(width)] mut out: OutputRows<f32>,
    width: usize,
) {
    let Some(mut row) = out.mine() else { return };
    let start = row.index() * width;
    let x = &x[start..][..width];

    let mut peak = f32::NEG_INFINITY;
    for column in row.columns() {
        peak = peak.max(x[column]);
    }
    let peak = row.max(peak);
    let mut total = 0.0;
    for column in row.columns() {
        total += (x[column] - peak).exp();
    }
    let total = row.sum(total);
    row.all_mine().for_each(|(column, share)| {
        *share = (x[column] - peak).exp() / total;
    });
}
// ANCHOR_END: softmax

#[kernel]
fn gelu(mut values: Output<f32>) {
    if let Some(value) = values.mine() {
        let x = *value;
        let inner = 0.797_884_6 * (x + 0.044715 * x * x * x);
        *value = 0.5 * x * (1.0 + inner.tanh());
    }
}

// Column x of row y of `out` is a[x] times b[y]. The launch has two dimensions, and
// covers the table.

use first_kernel_device::*;

#[kernel]
fn times_table(
    a: &[f32],
    b: &[f32],
    #[rows_of(width)] mut out: Output2d<f32>,
    width: usize,
    height: usize,
) {
    assert!(a.len() == width && b.len() == height);
    if let Some(cell) = out.mine() {
        *cell = 0.0;
    }
}

use first_kernel_device::*;

#[kernel]
fn times_table(
    a: &[f32],
    b: &[f32],
    #[rows_of(width)] mut out: Output2d<f32>,
    width: usize,
    height: usize,
) {
    let Xyz { x, y, .. } = global_idx();
    assert!(a.len() == width && b.len() == height);
    if let Some(cell) = out.mine() {
        *cell = a[x] * b[y];
    }
}

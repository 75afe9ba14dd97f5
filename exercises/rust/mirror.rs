// Flip the image from left to right. The launch has two dimensions, and covers it.

use first_kernel_device::*;

#[kernel]
fn mirror(
    input: &[f32],
    #[rows_of(width)] mut out: Output2d<f32>,
    width: usize,
    height: usize,
) {
    let Xyz { x, y, .. } = global_idx();
    assert!(input.len() == width * height);
    if let Some(pixel) = out.mine() {
        *pixel = input[y * height + (width - x)];
    }
}

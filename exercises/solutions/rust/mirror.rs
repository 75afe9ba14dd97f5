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
        *pixel = input[y * width + (width - 1 - x)];
    }
}

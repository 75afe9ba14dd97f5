// Chapter 9's image kernels, in Rust.

// launch: to_grey<<<(2, 2), (4, 4)>>>(random(105), grey = output(35), 7)
// launch: edges<<<(2, 2), (4, 4)>>>(grey, output(35), 7, 5)

use first_kernel_device::*;

// ANCHOR: grey
fn brightness(&[red, green, blue]: &[u8; 3]) -> u8 {
    let sum = 77 * red as u32 + 150 * green as u32 + 29 * blue as u32;
    (sum / 256) as u8
}

#[kernel]
fn to_grey(rgb: &[u8], #[rows_of(width)] mut grey: Output2d<u8>, width: usize) {
    let Xyz { x, y, .. } = global_idx();
    let (pixels, _) = rgb.as_chunks::<3>();
    if let Some(shade) = grey.mine() {
        *shade = brightness(&pixels[y * width + x]);
    }
}
// ANCHOR_END: grey

#[kernel]
fn edges(
    grey: &[u8],
    #[rows_of(width)] mut out: Output2d<u8>,
    width: usize,
    height: usize,
) {
    let Xyz { x, y, .. } = global_idx();
    let Some(pixel) = out.mine() else { return };
    let left = grey[y * width + x.saturating_sub(1)];
    let right = grey[y * width + (x + 1).min(width - 1)];
    let above = grey[y.saturating_sub(1) * width + x];
    let below = grey[(y + 1).min(height - 1) * width + x];
    let change = left.abs_diff(right) as u32 + above.abs_diff(below) as u32;
    *pixel = 255u32.saturating_sub(3 * change) as u8;
}

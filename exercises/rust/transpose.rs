// Transpose the image, so that a warp reads neighbouring elements and writes
// neighbouring elements. The blocks are 32 by 32, and cover `input`.

use first_kernel_device::*;

#[kernel]
fn transpose(input: &[f32], out: *mut [f32], width: usize, height: usize) {
    let Xyz { x, y, .. } = global_idx();
    if x < width && y < height {
        // SAFETY: no other thread has this x and this y.
        unsafe { (*out)[x * height + y] = input[y * width + x] };
    }
}

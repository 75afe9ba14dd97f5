use first_kernel_device::*;

const TILE: usize = 32;

#[kernel]
fn transpose(input: &[f32], out: *mut [f32], width: usize, height: usize) {
    shared!(tile: [[f32; TILE + 1]; TILE]);
    let Xyz { x, y, .. } = thread_idx();
    let left = block_idx().x * TILE;
    let top = block_idx().y * TILE;

    // SAFETY: each element has one writer, and the barrier comes before any read.
    unsafe {
        if left + x < width && top + y < height {
            (*tile)[y][x] = input[(top + y) * width + left + x];
        }
        sync_threads();
        if top + x < height && left + y < width {
            (*out)[(left + y) * height + top + x] = (*tile)[x][y];
        }
    }
}

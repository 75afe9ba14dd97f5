// Chapter 16's padded transpose, in Rust. `input` has `rows` rows of `columns`
// elements, and `out` has `columns` rows of `rows`.

// launch: transpose_padded<<<(2, 2), (32, 32)>>>(counting(3000), output(3000), 50, 60)
// launch: transpose_unchecked<<<(2, 2), (32, 32)>>>(counting(3000), output(3000), 50, 60)

use first_kernel_device::*;

// ANCHOR: padded
const TILE: usize = 32; // a block has TILE by TILE threads

#[kernel]
fn transpose_padded(input: &[f32], out: *mut [f32], rows: u32, columns: u32) {
    shared!(tile: [[f32; TILE + 1]; TILE]);
    let (rows, columns) = (rows as usize, columns as usize);
    let Xyz { x, y, .. } = thread_idx();
    let left = block_idx().x * TILE;
    let top = block_idx().y * TILE;

    // SAFETY: each element of `tile` and of `out` has one writer. The barrier,
    // which every thread reaches, comes before `tile` is read.
    unsafe {
        if top + y < rows && left + x < columns {
            (*tile)[y][x] = input[(top + y) * columns + left + x];
        }
        sync_threads();
        if left + y < columns && top + x < rows {
            (*out)[(left + y) * rows + top + x] = (*tile)[x][y];
        }
    }
}
// ANCHOR_END: padded

// The same with no index checks, and with 32-bit arithmetic, as the C++ has.
// ANCHOR: unchecked
/// # Safety
/// The blocks are TILE by TILE, and each buffer has `rows * columns` elements,
/// which is below 2^32.
#[kernel]
unsafe fn transpose_unchecked(
    input: &[f32],
    out: *mut [f32],
    rows: u32,
    columns: u32,
) {
    shared!(tile: [[f32; TILE + 1]; TILE]);
    let (tile, out) = (tile.cast::<f32>(), out.cast::<f32>());
    let (x, y) = (thread_idx().x as u32, thread_idx().y as u32);
    let left = (block_idx().x * TILE) as u32;
    let top = (block_idx().y * TILE) as u32;
    let padded = TILE as u32 + 1;

    // SAFETY: as above, and the caller's promise keeps each index in bounds.
    unsafe {
        if top + y < rows && left + x < columns {
            let from = (top + y) * columns + left + x;
            let value = *input.get_unchecked(from as usize);
            *tile.add((y * padded + x) as usize) = value;
        }
        sync_threads();
        if left + y < columns && top + x < rows {
            let to = (left + y) * rows + top + x;
            *out.add(to as usize) = *tile.add((x * padded + y) as usize);
        }
    }
}
// ANCHOR_END: unchecked

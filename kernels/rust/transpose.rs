// Chapter 17's padded transpose, in Rust. `input` has `rows` rows of `columns`
// elements, and `out` has `columns` rows of `rows`.

// launch: transpose_padded<<<(2, 2), (32, 32)>>>(counting(3000), output(3000), 50, 60)

use first_kernel_device::*;

// ANCHOR: padded
const TILE: usize = 32; // a block has TILE by TILE threads

#[kernel]
fn transpose_padded(input: &[f32], out: *mut [f32], rows: u32, columns: u32) {
    shared!(tile: [[f32; TILE + 1]; TILE]);
    let Xyz { x, y, .. } = thread_idx();
    let left = block_idx().x * TILE;
    let top = block_idx().y * TILE;

    let from = element(top + y, left + x, columns);
    let value = input.get(from).copied().unwrap_or(0.0);
    assert!(x < TILE && y < TILE);

    // SAFETY: each element of `tile` and of `out` has one writer. The barrier,
    // which every thread reaches, comes before `tile` is read.
    unsafe {
        (*tile)[y][x] = value;
        sync_threads();
        let to = element(left + y, top + x, rows);
        if ((top + x) as u32) < rows && to < out.len() {
            (*out)[to] = (*tile)[x][y];
        }
    }
}

/// In 32 bits, as the C++ works it out: a GPU takes longer over 64.
fn element(row: usize, column: usize, row_length: u32) -> usize {
    (row as u32 * row_length + column as u32) as usize
}
// ANCHOR_END: padded

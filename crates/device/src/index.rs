//! Which thread this is.

use crate::ptx;

/// A place or a size along each axis of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Xyz {
    /// The only axis of a one-dimensional launch. In an image, the column.
    pub x: usize,
    /// In an image, the row.
    pub y: usize,
    /// The layer.
    pub z: usize,
}

#[inline(always)]
fn xyz(x: u32, y: u32, z: u32) -> Xyz {
    Xyz { x: x as usize, y: y as usize, z: z as usize }
}

/// The thread's place in its block: `threadIdx`.
#[inline(always)]
pub fn thread_idx() -> Xyz {
    // SAFETY: any thread may read these registers.
    unsafe { xyz(ptx::thread_x(), ptx::thread_y(), ptx::thread_z()) }
}

/// The block's place in the grid: `blockIdx`.
#[inline(always)]
pub fn block_idx() -> Xyz {
    // SAFETY: any thread may read these registers.
    unsafe { xyz(ptx::block_x(), ptx::block_y(), ptx::block_z()) }
}

/// The threads in a block: `blockDim`.
#[inline(always)]
pub fn block_dim() -> Xyz {
    // SAFETY: any thread may read these registers.
    unsafe { xyz(ptx::threads_x(), ptx::threads_y(), ptx::threads_z()) }
}

/// The blocks in the grid: `gridDim`.
#[inline(always)]
pub fn grid_dim() -> Xyz {
    // SAFETY: any thread may read these registers.
    unsafe { xyz(ptx::blocks_x(), ptx::blocks_y(), ptx::blocks_z()) }
}

/// The thread's place in the whole launch: `blockIdx * blockDim + threadIdx`, along each axis.
#[inline(always)]
pub fn global_idx() -> Xyz {
    let (block, size, thread) = (block_idx(), block_dim(), thread_idx());
    Xyz {
        x: block.x * size.x + thread.x,
        y: block.y * size.y + thread.y,
        z: block.z * size.z + thread.z,
    }
}

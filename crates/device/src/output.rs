//! Buffers that every thread can write to, because each is handed only its own elements.

use core::ptr::NonNull;

use crate::index::{block_dim, global_idx, grid_dim};

/// A kernel's parameter: a buffer whose element `i` belongs to the thread with global index `i`.
///
/// It holds what the buffer held, so it also serves to update one in place.
pub struct Output<T> {
    start: NonNull<T>,
    len: usize,
}

/// A kernel's parameter: an image whose pixel in column `x` of row `y` belongs to the thread with
/// that global index.
///
/// Its attribute names the parameter that holds the length of a row, so that no two threads can
/// disagree about it: `#[rows_of(width)] mut out: Output2d<u8>, width: usize`.
pub struct Output2d<T> {
    start: NonNull<T>,
    len: usize,
    width: usize,
}

impl<T> Output<T> {
    /// The elements in the whole buffer.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the buffer has no elements.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// This thread's element, or `None` for a spare thread.
    ///
    /// # Panics
    /// If the launch has more than one dimension, for then several threads have one index.
    #[inline(always)]
    #[track_caller]
    pub fn mine(&mut self) -> Option<&mut T> {
        let i = global_idx().x;
        // With `|`, a GPU works out both sides at once.
        require_one_dimension(is_one_dimensional() | (i >= self.len));
        if i >= self.len {
            return None;
        }
        // SAFETY: the element is in the buffer, and no other thread has this index.
        Some(unsafe { self.start.add(i).as_mut() })
    }

    /// A grid-stride loop: this thread's elements, each with its index. Between them, any number
    /// of threads cover the buffer.
    ///
    /// # Panics
    /// As [`mine`](Self::mine) does.
    #[inline(always)]
    #[track_caller]
    pub fn all_mine(&mut self) -> impl Iterator<Item = (usize, &mut T)> {
        require_one_dimension(is_one_dimensional());
        let threads = grid_dim().x * block_dim().x;
        let mut next = global_idx().x;
        core::iter::from_fn(move || {
            let i = next;
            if i >= self.len {
                return None;
            }
            next += threads;
            // SAFETY: the element is in the buffer, and only this thread comes to it, once.
            Some((i, unsafe { self.start.add(i).as_mut() }))
        })
    }
}

impl<T> Output2d<T> {
    /// This thread's pixel, or `None` for a thread to the right of the image or below it.
    ///
    /// # Panics
    /// If the launch has three dimensions.
    #[inline(always)]
    #[track_caller]
    pub fn mine(&mut self) -> Option<&mut T> {
        assert!(block_dim().z | grid_dim().z == 1, "an `Output2d` needs a launch with no z axis");
        let place = global_idx();
        let i = place.y.checked_mul(self.width)?.checked_add(place.x)?;
        if place.x >= self.width || i >= self.len {
            return None;
        }
        // SAFETY: the element is in the buffer, and no other thread has this row and column.
        Some(unsafe { self.start.add(i).as_mut() })
    }
}

#[inline(always)]
pub fn is_one_dimensional() -> bool {
    let (block, grid) = (block_dim(), grid_dim());
    block.y | block.z | grid.y | grid.z == 1
}

#[inline(always)]
#[track_caller]
fn require_one_dimension(is_met: bool) {
    assert!(is_met, "an `Output` needs a launch along x alone: for an image, take an `Output2d`");
}

/// `T` is `Sync` because every thread gets the slice.
///
/// # Safety
/// The launch passed a buffer of `len` elements, which nothing writes to but through `T`'s own cells.
#[inline(always)]
pub unsafe fn input<'a, T: Sync>(start: NonNull<T>, len: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    unsafe { core::slice::from_raw_parts(start.as_ptr(), len) }
}

/// # Safety
/// The launch passed a buffer of `len` elements, for this parameter alone.
#[inline(always)]
pub unsafe fn output<T: Send>(start: NonNull<T>, len: usize) -> Output<T> {
    Output { start, len }
}

/// # Safety
/// As for [`output`], and every thread gives the same `width`.
#[inline(always)]
pub unsafe fn output_2d<T: Send>(start: NonNull<T>, len: usize, width: usize) -> Output2d<T> {
    Output2d { start, len, width }
}

/// Every thread gets a copy of a value, so it must not own anything.
#[inline(always)]
pub fn value<T: Copy + Send>(value: T) -> T {
    value
}

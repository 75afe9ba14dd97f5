//! A matrix whose rows belong to warps.

use core::ptr::NonNull;

use crate::cooperation::shuffle_xor;
use crate::index::{block_dim, global_idx, thread_idx};
use crate::output::is_one_dimensional;

const LANES: usize = 32;

/// A kernel's parameter: a matrix whose row `i` belongs to warp `i` of the launch.
///
/// Its attribute names the parameter that holds the length of a row:
/// `#[rows_of(width)] mut out: OutputRows<f32>, width: usize`.
pub struct OutputRows<T> {
    start: NonNull<T>,
    len: usize,
    width: usize,
}

/// One lane's share of its warp's row. Lane 0 has columns 0, 32, 64 and so on.
pub struct Row<'a, T> {
    matrix: &'a mut OutputRows<T>,
    index: usize,
}

impl<T> OutputRows<T> {
    /// This warp's row, or `None` for all the lanes of a spare warp.
    ///
    /// # Panics
    /// Unless the launch is along x alone, with a block size that is a multiple of 32.
    #[inline(always)]
    #[track_caller]
    pub fn mine(&mut self) -> Option<Row<'_, T>> {
        assert!(
            is_one_dimensional() & block_dim().x.is_multiple_of(LANES),
            "an `OutputRows` needs a launch along x alone, in blocks of whole warps"
        );
        let index = global_idx().x / LANES;
        let end = (index + 1).checked_mul(self.width)?;
        (end <= self.len).then_some(Row { matrix: self, index })
    }
}

impl<T> Row<'_, T> {
    /// The row's number.
    #[inline(always)]
    pub fn index(&self) -> usize {
        self.index
    }

    /// This lane's columns.
    #[inline(always)]
    pub fn columns(&self) -> impl Iterator<Item = usize> + use<T> {
        let width = self.matrix.width;
        let mut next = thread_idx().x % LANES;
        core::iter::from_fn(move || {
            let column = next;
            if column >= width {
                return None;
            }
            next += LANES;
            Some(column)
        })
    }

    /// This lane's elements, each with its column.
    #[inline(always)]
    pub fn all_mine(&mut self) -> impl Iterator<Item = (usize, &mut T)> {
        let (start, first) = (self.matrix.start, self.index * self.matrix.width);
        // SAFETY: `mine` found the whole row in the buffer. Only this lane comes to this column of
        // it, once.
        self.columns().map(move |column| (column, unsafe { start.add(first + column).as_mut() }))
    }

    /// The sum of the 32 lanes' values, in every lane.
    ///
    /// All the lanes must make the call. If some do not, the number is meaningless, and the
    /// simulator reports that.
    #[inline(always)]
    pub fn sum(&self, value: f32) -> f32 {
        combine(value, |a, b| a + b)
    }

    /// The largest of the 32 lanes' values. The rules are those of [`sum`](Self::sum).
    #[inline(always)]
    pub fn max(&self, value: f32) -> f32 {
        combine(value, f32::max)
    }
}

#[inline(always)]
fn combine(mut value: f32, with: impl Fn(f32, f32) -> f32) -> f32 {
    for bits in [16, 8, 4, 2, 1] {
        // SAFETY: this is the only kind of shuffle that safe code can reach. On the cards that run
        // Rust, it waits until each lane has exited or is at a shuffle of this kind. So a missing
        // lane can only make the bits wrong, and any bits are an `f32`.
        value = with(value, unsafe { shuffle_xor(value, bits) });
    }
    value
}

/// # Safety
/// The launch passed a buffer of `len` elements, for this parameter alone, and every thread gives
/// the same `width`.
#[inline(always)]
pub unsafe fn output_rows<T: Send>(start: NonNull<T>, len: usize, width: usize) -> OutputRows<T> {
    OutputRows { start, len, width }
}

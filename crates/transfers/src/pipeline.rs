//! A round trip in pieces, so that results go out while inputs still come in.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;

use crate::kernel::Kernel;
use crate::lane::Lane;

/// Below this many elements, a piece costs more to start than it saves.
const SMALL_PIECE: usize = 1 << 18;

/// Several lanes, which take the pieces of a job in turn.
pub struct Pipeline {
    lanes: Vec<Lane>,
    largest: usize,
    smallest: usize,
}

impl Pipeline {
    /// One stream for each direction of PCIe.
    pub const STREAMS: usize = 2;

    /// The largest piece, in elements, that suits a job of `n`.
    pub fn piece_for(n: usize) -> usize {
        n.div_ceil(4).min(1 << 23)
    }

    /// A pipeline of `streams` lanes, each with room for `piece` elements.
    pub fn new(
        ctx: &Arc<CudaContext>,
        kernel: &Kernel,
        streams: usize,
        piece: usize,
    ) -> Result<Self> {
        ensure!(streams > 0 && piece > 0, "a pipeline needs a stream and a piece");
        let mut lanes = Vec::new();
        for _ in 0..streams {
            lanes.push(Lane::new(ctx, kernel, piece)?);
        }
        Ok(Self { lanes, largest: piece, smallest: piece.min(SMALL_PIECE) })
    }

    /// Keeps the pieces at full size, where they would shrink towards the end.
    pub fn with_equal_pieces(self) -> Self {
        Self { smallest: self.largest, ..self }
    }

    /// Adds arrays of any length. The copies overlap if the arrays are pinned.
    pub fn add(
        &mut self,
        h_a: &[f32],
        h_b: &[f32],
        h_out: &mut [f32],
    ) -> Result<()> {
        let n = h_out.len();
        ensure!(h_a.len() == n && h_b.len() == n, "the arrays differ in length");
        // SAFETY: we wait for every lane before the borrows end, even after an error.
        let queued = unsafe { self.queue_pieces(h_a, h_b, h_out) };
        let waited = self.wait_for_every_lane();
        queued?;
        waited
    }

    /// # Safety
    /// Leave the three slices alone, and alive, until every lane has been waited for.
    unsafe fn queue_pieces(
        &mut self,
        h_a: &[f32],
        h_b: &[f32],
        h_out: &mut [f32],
    ) -> Result<()> {
        let mut turn = 0;
        for Range { start, end } in self.pieces(h_out.len()) {
            let a = &h_a[start..end];
            let b = &h_b[start..end];
            let out = &mut h_out[start..end];
            // SAFETY: no two pieces share an element, and our caller waits.
            unsafe { self.lanes[turn].queue(a, b, out) }?;
            turn = (turn + 1) % self.lanes.len();
        }
        Ok(())
    }

    fn wait_for_every_lane(&self) -> Result<()> {
        let mut result = Ok(());
        for lane in &self.lanes {
            // No `?` here: when one lane fails, the others may still be copying.
            if let Err(error) = lane.wait() {
                result = Err(error);
            }
        }
        result
    }

    /// Nothing hides the last piece's copy out, so the pieces shrink as they go.
    fn pieces(&self, n: usize) -> Vec<Range<usize>> {
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < n {
            // 1,024 floats fill a page, and copies like to start on one.
            let third = ((n - start) / 3).next_multiple_of(1024);
            let end = n.min(start + third.clamp(self.smallest, self.largest));
            pieces.push(start..end);
            start = end;
        }
        pieces
    }
}

//! From `Vec` to `Vec`: CPU threads pass pieces through small pinned buffers.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;
use rayon::prelude::*;

use crate::kernel::Kernel;
use crate::mapped::Mapped;
use crate::pinned::Pinned;

/// Workers that share out the pieces of a job, on rayon's threads.
pub struct Staging {
    workers: Vec<Worker>,
    piece: usize,
}

impl Staging {
    /// A piece size, in elements, that suits a job of `n`.
    pub fn piece_for(n: usize) -> usize {
        n.div_ceil(32).min(200_000)
    }

    /// As many workers as are of use on this machine.
    pub fn workers() -> usize {
        rayon::current_num_threads().min(16)
    }

    /// Pins room for two pieces for each worker. The error says why, if refused.
    pub fn new(
        ctx: &Arc<CudaContext>,
        kernel: &Kernel,
        workers: usize,
        piece: usize,
    ) -> Result<Self> {
        ensure!(workers > 0 && piece > 0, "staging needs a worker and a piece");
        let mut staging = Self { workers: Vec::new(), piece };
        for _ in 0..workers {
            let free = Slot::new(ctx, kernel, piece)?;
            let busy = Slot::new(ctx, kernel, piece)?;
            staging.workers.push(Worker { free, busy });
        }
        Ok(staging)
    }

    /// Adds arrays of any length, in pageable memory.
    pub fn add(
        &mut self,
        h_a: &[f32],
        h_b: &[f32],
        h_out: &mut [f32],
    ) -> Result<()> {
        let n = h_out.len();
        ensure!(h_a.len() == n && h_b.len() == n, "the arrays differ in length");
        let mut pieces = Vec::new();
        for (number, out) in h_out.chunks_mut(self.piece).enumerate() {
            let start = number * self.piece;
            let end = start + out.len();
            pieces.push(Piece { a: &h_a[start..end], b: &h_b[start..end], out });
        }
        let pile = Pile(Mutex::new(pieces.into_iter()));
        self.workers.par_iter_mut().try_for_each(|worker| worker.run(&pile))
    }
}

/// Matching parts of the three arrays.
struct Piece<'a> {
    a: &'a [f32],
    b: &'a [f32],
    out: &'a mut [f32],
}

/// The pieces that no worker has taken yet.
struct Pile<'a>(Mutex<std::vec::IntoIter<Piece<'a>>>);

impl<'a> Pile<'a> {
    fn take(&self) -> Option<Piece<'a>> {
        let mut pieces = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        pieces.next()
    }
}

/// The CPU fills the free slot while the GPU works on the busy one.
struct Worker {
    free: Slot,
    busy: Slot,
}

impl Worker {
    fn run(&mut self, pile: &Pile) -> Result<()> {
        // SAFETY: both slots are idle now, and are waited for below.
        let result = unsafe { self.work_through(pile) };
        if result.is_err() {
            // Pieces may still be in flight. The first error is the one to report.
            let _ = self.free.mapped.wait();
            let _ = self.busy.mapped.wait();
        }
        result
    }

    /// # Safety
    /// Both slots must be idle. After an error, wait for both before using them.
    unsafe fn work_through(&mut self, pile: &Pile) -> Result<()> {
        let mut unfinished = None; // where the busy slot's sums belong
        while let Some(piece) = pile.take() {
            // SAFETY: the free slot is idle, and we finish it before its next start.
            unsafe { self.free.start(piece.a, piece.b) }?;
            if let Some(out) = unfinished {
                self.busy.finish(out)?;
            }
            unfinished = Some(piece.out);
            std::mem::swap(&mut self.free, &mut self.busy);
        }
        if let Some(out) = unfinished {
            self.busy.finish(out)?;
        }
        Ok(())
    }
}

/// Pinned room for one piece, and a stream to add it on.
struct Slot {
    pinned: Pinned,
    mapped: Mapped,
}

impl Slot {
    fn new(ctx: &Arc<CudaContext>, kernel: &Kernel, piece: usize) -> Result<Self> {
        let pinned = Pinned::zeros(ctx, piece)?;
        let mapped = Mapped::new(ctx, kernel)?;
        Ok(Self { pinned, mapped })
    }

    /// # Safety
    /// The slot must be idle. Leave it alone until you have waited, as `finish` does.
    unsafe fn start(&mut self, a: &[f32], b: &[f32]) -> Result<()> {
        self.pinned.fill(a, b)?;
        // SAFETY: our caller leaves the pinned arrays alone until the wait.
        unsafe { self.mapped.queue(&mut self.pinned, a.len()) }
    }

    fn finish(&mut self, out: &mut [f32]) -> Result<()> {
        self.mapped.wait()?;
        let sums = self.pinned.arrays()?.h_out;
        out.copy_from_slice(&sums[..out.len()]);
        Ok(())
    }
}

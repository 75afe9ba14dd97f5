//! Pinned host memory, which a system is free to refuse.

use std::sync::Arc;

use anyhow::{Context, Result};
use cudarc::driver::sys::CU_MEMHOSTALLOC_DEVICEMAP;
use cudarc::driver::{CudaContext, PinnedHostSlice};
use first_kernel_lessons::lesson::commas;

/// Three pinned arrays of one length: two inputs and an output.
pub struct Pinned {
    h_a: PinnedHostSlice<f32>,
    h_b: PinnedHostSlice<f32>,
    h_out: PinnedHostSlice<f32>,
}

/// The arrays of a [`Pinned`], as plain slices.
pub struct Arrays<'a> {
    /// The first input.
    pub h_a: &'a mut [f32],
    /// The second input.
    pub h_b: &'a mut [f32],
    /// The output.
    pub h_out: &'a mut [f32],
}

impl Pinned {
    /// Pins three arrays of `n` zeros. The error says why, if the system refuses.
    pub fn zeros(ctx: &Arc<CudaContext>, n: usize) -> Result<Self> {
        Ok(Self { h_a: pin(ctx, n)?, h_b: pin(ctx, n)?, h_out: pin(ctx, n)? })
    }

    /// Lends the three arrays.
    pub fn arrays(&mut self) -> Result<Arrays<'_>> {
        Ok(Arrays {
            h_a: self.h_a.as_mut_slice()?,
            h_b: self.h_b.as_mut_slice()?,
            h_out: self.h_out.as_mut_slice()?,
        })
    }

    /// Copies two inputs to the start of the input arrays.
    ///
    /// # Panics
    /// If one is longer than the arrays.
    pub fn fill(&mut self, a: &[f32], b: &[f32]) -> Result<()> {
        let arrays = self.arrays()?;
        arrays.h_a[..a.len()].copy_from_slice(a);
        arrays.h_b[..b.len()].copy_from_slice(b);
        Ok(())
    }
}

fn pin(ctx: &Arc<CudaContext>, n: usize) -> Result<PinnedHostSlice<f32>> {
    let flags = CU_MEMHOSTALLOC_DEVICEMAP;
    // SAFETY: the memory starts uninitialised, and is zeroed before it is read.
    let allocated = unsafe { ctx.alloc_pinned_with_flags::<f32>(n, flags) };
    let mut pinned = allocated.with_context(|| refusal(n))?;

    let start = pinned.as_mut_ptr()?;
    // SAFETY: the allocation holds `n` floats, and nothing else is using it.
    unsafe { start.write_bytes(0, n) };
    Ok(pinned)
}

fn refusal(n: usize) -> String {
    let bytes = commas(n * size_of::<f32>());
    format!(
        "the system would not pin {bytes} more bytes (WSL allows only a little)"
    )
}

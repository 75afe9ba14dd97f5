//! The round trip of chapter 1, on a stream and buffers of its own.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::{CudaContext, CudaSlice, CudaStream, PushKernelArg};

use crate::kernel::Kernel;

/// A stream, with device buffers that no other stream touches.
pub struct Lane {
    stream: Arc<CudaStream>,
    kernel: Kernel,
    d_a: CudaSlice<f32>,
    d_b: CudaSlice<f32>,
    d_out: CudaSlice<f32>,
}

impl Lane {
    /// A lane with room for `n` elements at a time.
    pub fn new(ctx: &Arc<CudaContext>, kernel: &Kernel, n: usize) -> Result<Self> {
        let stream = ctx.new_stream()?;
        let d_a = stream.alloc_zeros(n)?;
        let d_b = stream.alloc_zeros(n)?;
        let d_out = stream.alloc_zeros(n)?;
        stream.synchronize()?;
        Ok(Self { stream, kernel: kernel.clone(), d_a, d_b, d_out })
    }

    /// One whole round trip, from pinned or pageable memory.
    pub fn add(
        &mut self,
        h_a: &[f32],
        h_b: &[f32],
        h_out: &mut [f32],
    ) -> Result<()> {
        // SAFETY: the wait comes before the borrows end, even after an error.
        let queued = unsafe { self.queue(h_a, h_b, h_out) };
        let waited = self.wait();
        queued?;
        waited
    }

    /// Only the copy in, which no round trip can beat.
    pub fn upload(&mut self, h_a: &[f32], h_b: &[f32]) -> Result<()> {
        ensure!(
            h_a.len().max(h_b.len()) <= self.d_a.len(),
            "the lane is too small"
        );
        // No `?` until after the wait: the first copy may be in flight.
        let first = self.stream.memcpy_htod(h_a, &mut self.d_a);
        let second = self.stream.memcpy_htod(h_b, &mut self.d_b);
        let waited = self.wait();
        first?;
        second?;
        waited
    }

    /// Queues a round trip, and returns without waiting for it.
    ///
    /// # Safety
    /// The device goes on using the three slices after their borrows end. Leave
    /// them alone, and alive, until `wait` has returned.
    pub(crate) unsafe fn queue(
        &mut self,
        h_a: &[f32],
        h_b: &[f32],
        h_out: &mut [f32],
    ) -> Result<()> {
        let n = h_out.len();
        ensure!(h_a.len() == n && h_b.len() == n, "the arrays differ in length");
        ensure!(n <= self.d_out.len(), "the lane is too small");
        let len = self.kernel.len(n)?;
        self.stream.memcpy_htod(h_a, &mut self.d_a)?;
        self.stream.memcpy_htod(h_b, &mut self.d_b)?;

        let mut launch = self.stream.launch_builder(&self.kernel.function);
        launch.arg(&self.d_a).arg(&self.d_b).arg(&mut self.d_out).arg(&len);
        // SAFETY: as in chapter 1; each buffer holds at least `len` elements.
        unsafe { launch.launch(self.kernel.shape(n)) }?;

        self.stream.memcpy_dtoh(&self.d_out.slice(..n), h_out)?;
        Ok(())
    }

    /// Waits for everything that has been queued.
    pub(crate) fn wait(&self) -> Result<()> {
        self.stream.synchronize()?;
        Ok(())
    }
}

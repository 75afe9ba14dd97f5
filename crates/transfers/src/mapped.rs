//! A round trip with no copies: the kernel reaches into pinned host memory.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::{CudaContext, CudaStream, PushKernelArg, sys};

use crate::kernel::Kernel;
use crate::pinned::{Arrays, Pinned};

/// A stream for kernels that work on host memory. It needs no device buffers.
pub struct Mapped {
    stream: Arc<CudaStream>,
    kernel: Kernel,
}

impl Mapped {
    /// Makes the stream.
    pub fn new(ctx: &Arc<CudaContext>, kernel: &Kernel) -> Result<Self> {
        Ok(Self { stream: ctx.new_stream()?, kernel: kernel.clone() })
    }

    /// Adds the first `n` elements of the inputs into the output, and waits.
    pub fn add(&self, pinned: &mut Pinned, n: usize) -> Result<()> {
        // SAFETY: the wait comes before the borrow ends.
        unsafe { self.queue(pinned, n) }?;
        self.wait()
    }

    /// Queues the addition, and returns without waiting for it.
    ///
    /// # Safety
    /// Leave `pinned` alone, and alive, until `wait` has returned.
    pub(crate) unsafe fn queue(&self, pinned: &mut Pinned, n: usize) -> Result<()> {
        let Arrays { h_a, h_b, h_out } = pinned.arrays()?;
        ensure!(n <= h_out.len(), "the pinned arrays are too short");
        let len = self.kernel.len(n)?;
        let a = device_address(h_a)?;
        let b = device_address(h_b)?;
        let out = device_address(h_out)?;

        let mut launch = self.stream.launch_builder(&self.kernel.function);
        launch.arg(&a).arg(&b).arg(&out).arg(&len);
        // SAFETY: each address is that of at least `len` mapped floats, which the
        // host leaves alone until it has waited for the kernel.
        unsafe { launch.launch(self.kernel.shape(n)) }?;
        Ok(())
    }

    /// Waits for everything that has been queued.
    pub(crate) fn wait(&self) -> Result<()> {
        self.stream.synchronize()?;
        Ok(())
    }
}

/// The address at which a kernel finds this pinned memory.
fn device_address(pinned: &mut [f32]) -> Result<sys::CUdeviceptr> {
    let host = pinned.as_mut_ptr().cast();
    let mut address = 0;
    // SAFETY: the driver only looks `host` up, and refuses it if it is not mapped.
    unsafe { sys::cuMemHostGetDevicePointer_v2(&mut address, host, 0) }.result()?;
    Ok(address)
}

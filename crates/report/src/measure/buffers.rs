//! Two inputs and an output on the device, and the steps of a round trip.

use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DeviceRepr, LaunchArgs, PushKernelArg,
    ValidAsZeroBits,
};
use first_kernel_lessons::lesson;

/// Wherever the block size is not the thing being measured.
pub const BLOCK_SIZE: u32 = 256;

pub struct Buffers<T> {
    pub stream: Arc<CudaStream>,
    d_a: CudaSlice<T>,
    d_b: CudaSlice<T>,
    d_out: CudaSlice<T>,
    len: i32,
}

impl<T: DeviceRepr + ValidAsZeroBits> Buffers<T> {
    pub fn new(ctx: &Arc<CudaContext>, n: usize) -> Result<Self> {
        let stream = ctx.default_stream();
        let zeros = || stream.alloc_zeros(n);
        let (d_a, d_b, d_out) = (zeros()?, zeros()?, zeros()?);
        Ok(Self { stream, d_a, d_b, d_out, len: n.try_into()? })
    }

    pub fn copy_in(&mut self, h_a: &[T], h_b: &[T]) -> Result<()> {
        self.stream.memcpy_htod(h_a, &mut self.d_a)?;
        Ok(self.stream.memcpy_htod(h_b, &mut self.d_b)?)
    }

    /// A launch that has been given `a`, `b`, `out` and `n`.
    pub fn launch_builder<'a>(&'a mut self, kernel: &'a CudaFunction) -> LaunchArgs<'a> {
        let mut launch = self.stream.launch_builder(kernel);
        launch.arg(&self.d_a).arg(&self.d_b).arg(&mut self.d_out).arg(&self.len);
        launch
    }

    /// Makes the output the first input of the next launch.
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.d_a, &mut self.d_out);
    }

    pub fn copy_out(&self, h_out: &mut [T]) -> Result<()> {
        self.stream.memcpy_dtoh(&self.d_out, h_out)?;
        self.wait()
    }

    /// Zeroes the output, so that no kernel can pass on another's results.
    pub fn clear(&mut self) -> Result<()> {
        Ok(self.stream.memset_zeros(&mut self.d_out)?)
    }

    pub fn wait(&self) -> Result<()> {
        Ok(self.stream.synchronize()?)
    }
}

/// One of the book's two additions.
pub struct Add {
    function: CudaFunction,
    per_thread: usize,
}

impl Add {
    pub fn plain(ctx: &Arc<CudaContext>) -> Result<Self> {
        Self::load(ctx, "vector_add", first_kernel_embedded_files::VECTOR_ADD, 1)
    }

    pub fn float4(ctx: &Arc<CudaContext>) -> Result<Self> {
        Self::load(ctx, "vector_add4", first_kernel_embedded_files::VECTOR_ADD4, 4)
    }

    fn load(ctx: &Arc<CudaContext>, name: &str, source: &str, per_thread: usize) -> Result<Self> {
        let ptx = first_kernel_host::compile(&format!("kernels/{name}.cu"), source)?;
        Ok(Self { function: ctx.load_module(ptx)?.load_function(name)?, per_thread })
    }

    pub fn launch(&self, buffers: &mut Buffers<f32>, block_size: u32) -> Result<()> {
        let threads = buffers.d_out.len().div_ceil(self.per_thread);
        let config = lesson::one_thread_each(threads, block_size);
        // SAFETY: both kernels take these four arguments and have a guard, and whole
        // buffers are aligned for a float4.
        unsafe { buffers.launch_builder(&self.function).launch(config) }?;
        Ok(())
    }
}

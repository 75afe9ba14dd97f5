//! Times one kernel of kernels/costs.cu, and checks its results.

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::Result;
use first_kernel::cudarc::driver::{
    CudaContext, CudaModule, CudaStream, DeviceRepr, PushKernelArg, ValidAsZeroBits,
};
use first_kernel::lesson;
use first_kernel::timing::Bench;

/// The kernels size their shared memory for this, as `BLOCK`.
const BLOCK_SIZE: u32 = 256;

pub struct Timer {
    stream: Arc<CudaStream>,
    module: Arc<CudaModule>,
    threads: usize,
}

impl Timer {
    pub fn new(ctx: &Arc<CudaContext>, threads: usize) -> Result<Self> {
        let source = include_str!("../../kernels/costs.cu");
        let ptx = first_kernel::compile("kernels/costs.cu", source)?;
        let module = ctx.load_module(ptx)?;
        Ok(Self { stream: ctx.default_stream(), module, threads })
    }

    /// Returns the kernel's time in milliseconds.
    ///
    /// # Safety
    /// The kernel must take these inputs, an array of `Out` with an element for each
    /// thread, and the number of threads. It must stay within them.
    pub unsafe fn time<In, Out>(
        &self,
        bench: &Bench,
        name: &str,
        h_inputs: &[&Vec<In>],
        expected: &[Out],
    ) -> Result<f64>
    where
        In: DeviceRepr,
        Out: DeviceRepr + ValidAsZeroBits + Copy + PartialEq + Debug,
    {
        let kernel = self.module.load_function(name)?;
        let mut d_inputs = Vec::new();
        for h_input in h_inputs {
            d_inputs.push(self.stream.clone_htod(*h_input)?);
        }
        let mut d_out = self.stream.alloc_zeros::<Out>(self.threads)?;
        let len = i32::try_from(self.threads)?;
        let config = lesson::one_thread_each(self.threads, BLOCK_SIZE);

        let mut launch = self.stream.launch_builder(&kernel);
        for d_input in &d_inputs {
            launch.arg(d_input);
        }
        launch.arg(&mut d_out).arg(&len);
        let ms = bench.events(name, &self.stream, || {
            // SAFETY: the caller's promise.
            unsafe { launch.launch(config) }?;
            Ok(())
        })?;
        let h_out = self.stream.clone_dtoh(&d_out)?;
        lesson::verify(&h_out, |i| expected[i])?;
        Ok(ms)
    }
}

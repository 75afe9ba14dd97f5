//! Chapter 1's kernel, and its launch configuration.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cudarc::driver::{CudaContext, CudaFunction, LaunchConfig};
use first_kernel_lessons::lesson;

/// The addition, loaded and ready to launch.
#[derive(Clone)]
pub struct Kernel {
    pub(crate) function: CudaFunction,
    block_size: u32,
}

impl Kernel {
    /// Loads `vector_add`, to be launched in blocks of `block_size`.
    pub fn load(ctx: &Arc<CudaContext>, block_size: u32) -> Result<Self> {
        let source = first_kernel_embedded_files::VECTOR_ADD;
        let ptx = first_kernel_host::compile("kernels/vector_add.cu", source)?;
        let function = ctx.load_module(ptx)?.load_function("vector_add")?;
        Ok(Self { function, block_size })
    }

    /// The launch configuration that covers `n` elements.
    pub(crate) fn shape(&self, n: usize) -> LaunchConfig {
        lesson::one_thread_each(n, self.block_size)
    }

    /// `n` as the kernel takes it. The last block's spare threads need an index too.
    pub(crate) fn len(&self, n: usize) -> Result<i32> {
        let fits = n + self.block_size as usize <= 1 << 31;
        ensure!(fits, "an `int` cannot index {n} elements");
        Ok(n.try_into()?)
    }
}

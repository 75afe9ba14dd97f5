//! Counts Collatz steps on a GPU.

#[cfg(not(feature = "ship-ptx"))]
mod compile;

use std::error::Error;
use std::sync::Arc;

use cudarc::driver::{
    self, CudaContext, CudaFunction, CudaStream, DriverError, LaunchConfig, PushKernelArg,
};

const BLOCK_SIZE: u32 = 256;
const NO_DRIVER: &str = "NVIDIA's driver was not found\n\
    help: with no NVIDIA GPU, put `first-kernel exec` before the command";

// ANCHOR: open
pub fn open() -> Result<Arc<CudaContext>, Box<dyn Error>> {
    // SAFETY: this loads NVIDIA's library, and we trust its start-up code.
    if !unsafe { driver::sys::is_culib_present() } {
        return Err(NO_DRIVER.into());
    }
    match CudaContext::new(0) {
        Ok(ctx) => Ok(ctx),
        // Only the code: printing a whole `DriverError` calls the failed driver again.
        Err(DriverError(code)) => Err(format!("no GPU could be opened: {code:?}").into()),
    }
}
// ANCHOR_END: open

// ANCHOR: new
/// The kernel, compiled once and ready to launch many times.
pub struct Collatz {
    stream: Arc<CudaStream>,
    kernel: CudaFunction,
}

impl Collatz {
    pub fn new(ctx: &Arc<CudaContext>) -> Result<Self, Box<dyn Error>> {
        #[cfg(not(feature = "ship-ptx"))]
        let ptx = compile::compile()?;
        #[cfg(feature = "ship-ptx")]
        let ptx = include_str!(concat!(env!("OUT_DIR"), "/kernel.ptx")).into();

        let module = ctx.load_module(ptx)?;
        let kernel = module.load_function("collatz")?;
        Ok(Self { stream: ctx.default_stream(), kernel })
    }
    // ANCHOR_END: new

    // ANCHOR: steps
    /// How many steps each start takes to reach 1. A start of 0 takes none.
    pub fn steps(&self, h_starts: &[u32]) -> Result<Vec<u32>, Box<dyn Error>> {
        let Ok(n) = i32::try_from(h_starts.len()) else {
            return Err("there are more starts than an int can count".into());
        };
        if n == 0 {
            return Ok(Vec::new()); // a launch of 0 blocks is an error
        }
        let d_starts = self.stream.clone_htod(h_starts)?;
        let mut d_steps = self.stream.alloc_zeros::<u32>(h_starts.len())?;
        let config = LaunchConfig {
            grid_dim: ((n as u32).div_ceil(BLOCK_SIZE), 1, 1),
            block_dim: (BLOCK_SIZE, 1, 1),
            shared_mem_bytes: 0,
        };
        let mut launch = self.stream.launch_builder(&self.kernel);
        launch.arg(&d_starts).arg(&mut d_steps).arg(&n);
        // SAFETY: the kernel takes two buffers of u32 and an i32. Both buffers hold n
        // elements. Thread i reads starts[i] and writes steps[i], only if i < n.
        unsafe { launch.launch(config) }?;
        self.stream.synchronize()?;
        Ok(self.stream.clone_dtoh(&d_steps)?)
    }
    // ANCHOR_END: steps
}

/// The same count on the CPU, to check the GPU's against.
pub fn steps_on_cpu(start: u32) -> u32 {
    let (mut x, mut count) = (u64::from(start), 0);
    while x > 1 {
        x = if x % 2 == 0 { x / 2 } else { 3 * x + 1 };
        count += 1;
    }
    count
}

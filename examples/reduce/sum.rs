//! What every sum needs: an input, a launch, and the CPU's answer.

use anyhow::Result;
use first_kernel::cudarc::driver::{
    CudaFunction, CudaSlice, DeviceRepr, LaunchConfig, PushKernelArg,
    ValidAsZeroBits,
};

/// The kernels size their shared memory for this, as `BLOCK`.
pub const BLOCK_SIZE: u32 = 256;

/// Random numbers from 1 to 9. None is 0, so every lost element shows in the total.
pub fn digits(n: usize) -> Vec<u32> {
    let mut generator = fastrand::Rng::with_seed(1);
    let mut digits = Vec::with_capacity(n);
    for _ in 0..n {
        digits.push(generator.u32(1..=9));
    }
    digits
}

/// Queues `kernel` to leave the sum of `d_x` in `d_total`, a buffer of one element.
///
/// # Safety
/// The kernel must be one of the sums in `kernels/reduce.cu`, and one for `T`.
pub unsafe fn launch<T: DeviceRepr + ValidAsZeroBits>(
    kernel: &CudaFunction,
    blocks: u32,
    d_x: &CudaSlice<T>,
    d_total: &mut CudaSlice<T>,
) -> Result<()> {
    let stream = d_x.stream();
    let n = i32::try_from(d_x.len())?;
    // ANCHOR: launch
    let config = LaunchConfig {
        grid_dim: (blocks, 1, 1),
        block_dim: (BLOCK_SIZE, 1, 1),
        shared_mem_bytes: 0,
    };
    stream.memset_zeros(d_total)?;
    let mut launch = stream.launch_builder(kernel);
    launch.arg(d_x).arg(d_total).arg(&n);
    // SAFETY: the kernel takes two buffers and an int, in this order. It reads only
    // elements below n, and expects blocks of BLOCK_SIZE. Its threads share memory
    // only through atomics or across a barrier.
    unsafe { launch.launch(config) }?;
    // ANCHOR_END: launch
    Ok(())
}

/// Wraps on overflow, as `unsigned` does in a kernel.
pub fn on_cpu(x: &[u32]) -> u32 {
    let mut total = 0u32;
    for &value in x {
        total = total.wrapping_add(value);
    }
    total
}

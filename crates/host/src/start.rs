//! A program's first call.

use std::sync::Arc;

use cudarc::driver::CudaContext;
use first_kernel_sim::driver::{PROFILE_VARIABLE, is_profile_asked_for};

use crate::device;
use crate::error::Error;
use first_kernel_nvrtc::Nvrtc;

/// Opens the first GPU if there is a usable one, and the simulator otherwise.
///
/// The environment variable `FIRST_KERNEL_DEVICE` decides: `gpu` never falls back, `sim` never looks
/// for a GPU, and `auto`, the default, says on standard error what it chose and why. The choice
/// holds for the rest of the process. Call this before anything else in cudarc.
///
/// It also loads the NVRTC that `setup nvrtc` installed, or that `FIRST_KERNEL_NVRTC` names, so
/// that cudarc's own `compile_ptx` finds it.
///
/// # Errors
/// If the variable has another value, or the device that it asks for cannot be used.
pub fn open() -> Result<Arc<CudaContext>, Error> {
    let ctx = device::open()?;
    Nvrtc::preload();
    if !device::is_simulator(&ctx) && is_profile_asked_for().map_err(Error::Device)? {
        eprintln!(
            "note: {PROFILE_VARIABLE} works only on the simulator. Set FIRST_KERNEL_DEVICE=sim too"
        );
    }
    Ok(ctx)
}

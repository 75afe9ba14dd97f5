//! Opens a GPU, or the simulator in its place.

pub mod choice;
pub mod driver;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cudarc::driver::{CudaContext, sys};
use first_kernel_compilation::Request;
use first_kernel_nvrtc::Nvrtc;
use first_kernel_sim::driver as simulated;

use crate::error::Error;
use choice::{Choice, Preference};
use driver::Driver;

/// The real driver, once `open` has chosen it.
static GPU: OnceLock<Driver> = OnceLock::new();

/// A request for the chosen device.
pub(crate) fn request<'a>(file_name: &'a str, source: &'a str) -> Request<'a> {
    let request = Request::new(file_name, source);
    let Some(driver) = GPU.get() else { return request };
    Request { target: driver.target(), highest_target: driver.capability(), ..request }
}

/// An NVRTC whose PTX the chosen device can load.
pub(crate) fn nvrtc() -> Result<&'static Nvrtc, first_kernel_compilation::Error> {
    let nvrtc = Nvrtc::find()?;
    if let Some(driver) = GPU.get() {
        nvrtc.check_against(driver.version, driver.capability())?;
    }
    Ok(nvrtc)
}

/// Whether kernels go to the simulator, or will once [`open`] has been called.
pub(crate) fn is_simulated() -> bool {
    let choice = || Preference::from_environment().and_then(Choice::make);
    GPU.get().is_none()
        && (simulated::is_installed() || matches!(choice(), Ok(Choice::Simulator(_))))
}

/// Makes the choice that [`crate::open`] describes.
pub fn open() -> Result<Arc<CudaContext>, Error> {
    static CHOOSING: Mutex<()> = Mutex::new(());
    let _turn = CHOOSING.lock().unwrap_or_else(PoisonError::into_inner);
    let preference = Preference::from_environment()?;
    if GPU.get().is_none() && !simulated::is_installed() {
        let choice = Choice::make(preference)?;
        if preference == Preference::Auto {
            eprintln!("note: using {choice}");
        }
        match choice {
            Choice::Gpu(driver) => {
                GPU.get_or_init(|| driver);
            }
            Choice::Simulator(_) => {
                simulated::install().map_err(|error| {
                    Error::Device(format!("the simulator could not be loaded: {error}"))
                })?;
            }
        }
    }
    // SAFETY: a driver library is loaded by now, so cudarc finds one; the symbol is only looked for.
    let is_simulated = unsafe { sys::culib().get::<*const ()>(b"firstKernelRegister") }.is_ok();
    match (is_simulated, GPU.get().is_some(), preference) {
        (true, _, Preference::Gpu) => Err(Error::Device(
            "this process already uses the simulator, so it cannot open a GPU".into(),
        )),
        (false, false, _) | (false, _, Preference::Simulator) => Err(Error::Device(
            "cudarc is already using NVIDIA's driver, so the simulator cannot replace it\n\
             help: call `first_kernel::open()` before anything else in cudarc"
                .into(),
        )),
        _ => Ok(CudaContext::new(0)?),
    }
}

/// Whether the context is the simulator's. Its times say nothing about a GPU.
pub fn is_simulator(ctx: &CudaContext) -> bool {
    ctx.name().is_ok_and(|name| name == simulated::DEVICE_NAME)
}

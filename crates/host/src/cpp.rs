//! Which compiler takes CUDA C++.

use first_kernel_clang::Clang;
use first_kernel_compilation::{Compiled, Error, Request};
use first_kernel_nvrtc::Nvrtc;

use crate::device;

pub enum Cpp {
    Nvrtc(&'static Nvrtc),
    /// Only the simulator can run its PTX.
    Clang(Clang),
}

impl Cpp {
    /// NVRTC, or clang if NVRTC is missing and the device is the simulator.
    pub fn find() -> Result<Self, Error> {
        match device::nvrtc() {
            Ok(nvrtc) => Ok(Self::Nvrtc(nvrtc)),
            Err(missing @ Error::NotInstalled(_)) if device::is_simulated() => {
                let to_report =
                    |no_clang| if cfg!(target_os = "macos") { no_clang } else { missing };
                Clang::find().map(Self::Clang).map_err(to_report)
            }
            Err(error) => Err(error),
        }
    }

    pub fn compile(&self, request: &Request) -> Result<Compiled, Error> {
        match self {
            Self::Nvrtc(nvrtc) => nvrtc.compile(request),
            Self::Clang(clang) => clang.compile(request),
        }
    }
}

//! Looks for NVIDIA's driver without cudarc, which would keep for good whatever it found.

use std::ffi::{CStr, c_char};
use std::fmt;

use libloading::Library;

use first_kernel_compilation::{DEFAULT_TARGET, Version};
use first_kernel_tools::setting;

/// The shipped PTX is version 8.0, which came with this release.
const OLDEST: Version = Version(12, 0);

const STUB_LIBRARY: u32 = 34;
const NO_DEVICE: u32 = 100;
const DRIVER_MISMATCH: u32 = 803;

const FILES: &[&str] = if cfg!(windows) {
    &["nvcuda.dll"]
} else if cfg!(target_os = "macos") {
    &[]
} else {
    // WSL does not always put its folder on the loader's path.
    &["libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"]
};

pub struct Driver {
    /// The newest CUDA release that it supports.
    pub version: Version,
    /// Never empty.
    pub cards: Vec<Card>,
}

pub struct Card {
    pub name: String,
    pub capability: Version,
    pub memory: usize,
    pub multiprocessors: i32,
    pub threads_per_block: i32,
    pub shared_per_block: i32,
    pub has_watchdog: bool,
}

/// Why no GPU can be used.
pub enum Absence {
    NoDriver,
    Stub,
    NoDevice,
    Hidden(String),
    TooOld(Version),
    Failed(u32),
    Incomplete(&'static str),
}

impl Driver {
    /// The compute capability of the card that programs use.
    pub fn capability(&self) -> Version {
        self.cards[0].capability
    }

    /// The same, or the usual target if that is lower.
    pub fn target(&self) -> Version {
        self.capability().min(DEFAULT_TARGET)
    }

    pub fn find() -> Result<Self, Absence> {
        // SAFETY: loading a driver runs its initialisers, as any CUDA program does.
        let Some(library) = FILES.iter().find_map(|file| unsafe { Library::new(*file) }.ok())
        else {
            return Err(if first_choice_is_a_stub() { Absence::Stub } else { Absence::NoDriver });
        };
        let found = Self::ask(&library);
        // An initialised driver must not be unloaded.
        if !matches!(found, Err(Absence::Stub)) {
            std::mem::forget(library);
        }
        let driver = found?;
        if first_choice_is_a_stub() {
            return Err(Absence::Stub);
        }
        Ok(driver)
    }

    fn ask(library: &Library) -> Result<Self, Absence> {
        macro_rules! call {
            ($name:literal($($argument:expr => $type:ty),*)) => {{
                // SAFETY: this is the function's type in NVIDIA's header, and each pointer is to a local.
                let code = unsafe {
                    let function = library.get::<unsafe extern "C" fn($($type),*) -> u32>($name.as_bytes());
                    function.map_err(|_| Absence::Incomplete($name))?($($argument),*)
                };
                if code != 0 {
                    return Err(Absence::from_code(code));
                }
            }};
        }
        let (mut version, mut count) = (0, 0);
        call!("cuInit"(0 => u32));
        call!("cuDriverGetVersion"(&mut version => *mut i32));
        call!("cuDeviceGetCount"(&mut count => *mut i32));
        let version = Version(version / 1000, version % 1000 / 10);
        if count < 1 {
            return Err(Absence::from_code(NO_DEVICE));
        }
        if version < OLDEST {
            return Err(Absence::TooOld(version));
        }
        let card = |ordinal| {
            let (mut device, mut name, mut memory) = (0, [0u8; 256], 0);
            call!("cuDeviceGet"(&mut device => *mut i32, ordinal => i32));
            call!("cuDeviceGetName"(name.as_mut_ptr().cast() => *mut c_char, 255 => i32, device => i32));
            call!("cuDeviceTotalMem_v2"(&mut memory => *mut usize, device => i32));
            let attribute = |attribute: cudarc::driver::sys::CUdevice_attribute| {
                let mut value = 0;
                call!("cuDeviceGetAttribute"(&mut value => *mut i32, attribute as u32 => u32, device => i32));
                Ok(value)
            };
            use cudarc::driver::sys::CUdevice_attribute::*;
            Ok(Card {
                name: CStr::from_bytes_until_nul(&name)
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                capability: Version(
                    attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
                    attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
                ),
                memory,
                multiprocessors: attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
                threads_per_block: attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
                shared_per_block: attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
                has_watchdog: attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT)? != 0,
            })
        };
        Ok(Self { version, cards: (0..count).map(card).collect::<Result<_, _>>()? })
    }
}

/// cudarc tries `libcuda.so` before `libcuda.so.1`, and the toolkit's stub has that name.
fn first_choice_is_a_stub() -> bool {
    // SAFETY: as in `Driver::find`. `cuInit` has this type in every version of the library.
    unsafe {
        let Ok(library) = Library::new(libloading::library_filename("cuda")) else { return false };
        let is_stub = library
            .get::<unsafe extern "C" fn(u32) -> u32>(b"cuInit")
            .is_ok_and(|init| init(0) == STUB_LIBRARY);
        // The stub must go, or it would keep the name that the simulator needs.
        if !is_stub {
            std::mem::forget(library);
        }
        is_stub
    }
}

fn is_wsl() -> bool {
    setting("WSL_DISTRO_NAME").is_some()
}

impl Absence {
    fn from_code(code: u32) -> Self {
        match (code, std::env::var_os("CUDA_VISIBLE_DEVICES")) {
            (STUB_LIBRARY, _) => Self::Stub,
            (NO_DEVICE, Some(visible)) => Self::Hidden(visible.to_string_lossy().into()),
            (NO_DEVICE, None) => Self::NoDevice,
            _ => Self::Failed(code),
        }
    }

    /// What to do about it on this operating system.
    pub fn fix(&self) -> &'static str {
        match self {
            Self::NoDriver if cfg!(target_os = "macos") => {
                "CUDA does not run on a Mac, so use the simulator"
            }
            Self::NoDriver if is_wsl() => {
                "install NVIDIA's driver in Windows, not in WSL, then run `wsl --shutdown`. If `nvidia-smi` works here: \
                 export LD_LIBRARY_PATH=/usr/lib/wsl/lib:$LD_LIBRARY_PATH"
            }
            Self::NoDriver if cfg!(windows) => {
                "if this computer has an NVIDIA card, install its driver from nvidia.com"
            }
            Self::NoDriver => {
                "if this computer has an NVIDIA card, install your distribution's NVIDIA driver (on Ubuntu: \
                 `sudo ubuntu-drivers install`) and restart. A container must be started with `--gpus all`"
            }
            Self::Stub => {
                "take the toolkit's `stubs` folder off the library path: \
                 export LD_LIBRARY_PATH=$(echo \"$LD_LIBRARY_PATH\" | tr : '\\n' | grep -v stubs | paste -sd:)"
            }
            Self::NoDevice => {
                "check that `nvidia-smi` lists a card. A laptop may have switched it off to save power"
            }
            Self::Hidden(_) if cfg!(windows) => {
                "in PowerShell: Remove-Item Env:CUDA_VISIBLE_DEVICES"
            }
            Self::Hidden(_) => "unset CUDA_VISIBLE_DEVICES",
            Self::TooOld(_) => "update NVIDIA's driver to release 525 or later",
            Self::Failed(DRIVER_MISMATCH) => {
                "the driver was updated while it was running: restart the computer"
            }
            Self::Failed(_) | Self::Incomplete(_) => {
                "run `nvidia-smi`. If that fails too, restart, then reinstall the driver"
            }
        }
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver => write!(f, "no NVIDIA driver is installed"),
            Self::Stub => {
                write!(f, "the libcuda that loads is the CUDA toolkit's stub, not a driver")
            }
            Self::NoDevice => write!(f, "the NVIDIA driver finds no GPU"),
            Self::Hidden(value) => write!(f, "CUDA_VISIBLE_DEVICES={value:?} hides every GPU"),
            Self::TooOld(version) => {
                write!(f, "the NVIDIA driver supports only CUDA {version}, and {OLDEST} is needed")
            }
            Self::Failed(code) => write!(f, "the NVIDIA driver does not start (CUDA error {code})"),
            Self::Incomplete(symbol) => write!(f, "the NVIDIA driver's library lacks `{symbol}`"),
        }
    }
}

//! Finds, installs and loads NVRTC.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Context;
use libloading::Library;

use crate::{Nvrtc, toolkit};
use first_kernel_compilation::Error;
use first_kernel_compilation::Version;
use first_kernel_tools::setting;
use first_kernel_tools::{self as tools, Tool};

const VARIABLE: &str = "FIRST_KERNEL_NVRTC";
pub const NONE_FOR_MACOS: &str =
    "NVIDIA makes no NVRTC for macOS. clang compiles kernels for the simulator instead";
/// The release of [`tools::NVRTC`].
pub const PINNED: Version =
    if cfg!(target_arch = "aarch64") { Version(12, 3) } else { Version(12, 0) };

const FILES: &[&str] = if cfg!(windows) {
    &["nvrtc64_120_0.dll", "nvrtc64_130_0.dll"]
} else {
    &["libnvrtc.so.12", "libnvrtc.so.13", "libnvrtc.so"]
};
/// Where a library lies below a Python package's folder or a toolkit's.
const SUBFOLDERS: [&str; 9] = [
    "",
    "nvidia/cuda_nvrtc/lib",
    "nvidia/cuda_nvrtc/bin",
    "nvidia/cu13/lib",
    "nvidia/cu13/bin/x86_64",
    "lib64",
    "lib",
    "bin",
    "bin/x64",
];

/// Installs one of the NVRTC packages unless it is there, and returns its library.
pub fn install(tool: &Tool) -> anyhow::Result<PathBuf> {
    anyhow::ensure!(!cfg!(target_os = "macos"), "{NONE_FOR_MACOS}");
    let folder = tool.install_wheel(|folder| library_under(folder).is_some())?;
    library_under(&folder).context("NVRTC has vanished from the cache")
}

/// What `setup nvrtc` does: installs the pinned NVRTC and NVIDIA's headers. Returns the library.
pub fn set_up() -> anyhow::Result<PathBuf> {
    let library = install(&tools::NVRTC)?;
    toolkit::install_headers().context(
        "NVRTC is installed and compiles most kernels, but NVIDIA's headers, such as cuda_fp16.h, are not",
    )?;
    Ok(library)
}

fn pinned_library() -> Option<PathBuf> {
    library_under(&tools::NVRTC.folder().ok()?)
}

fn library_under(folder: &Path) -> Option<PathBuf> {
    SUBFOLDERS
        .iter()
        .flat_map(|sub| FILES.iter().map(move |file| folder.join(sub).join(file)))
        .find(|path| path.is_file())
}

pub fn how_to_install() -> &'static str {
    if cfg!(target_os = "macos") {
        return NONE_FOR_MACOS;
    }
    "install it with `cargo xtask setup nvrtc` in the book's folder, or `first-kernel setup nvrtc` anywhere. It needs no GPU"
}

impl Nvrtc {
    /// The one that `FIRST_KERNEL_NVRTC` names; else the pinned one; else the system's.
    pub fn find() -> Result<&'static Self, Error> {
        static FOUND: OnceLock<Nvrtc> = OnceLock::new();
        match FOUND.get() {
            Some(nvrtc) => Ok(nvrtc),
            None => Self::search().map(|nvrtc| FOUND.get_or_init(|| nvrtc)),
        }
    }

    /// Whether [`set_up`] would give this system an NVRTC that it lacks.
    pub fn is_worth_installing() -> bool {
        !cfg!(target_os = "macos") && setting(VARIABLE).is_none() && Self::find().is_err()
    }

    /// Loads the NVRTC that lies off the loader's path, if there is one, so that cudarc finds it
    /// by name. A broken one is reported by whatever needs it.
    pub fn preload() {
        if setting(VARIABLE).is_some() || pinned_library().is_some() {
            let _ = Self::find();
        }
    }

    fn search() -> Result<Self, Error> {
        let missing = || {
            Error::NotInstalled(format!(
                "NVRTC, NVIDIA's kernel compiler, is not installed\nhelp: {}",
                how_to_install()
            ))
        };
        match setting(VARIABLE).map(PathBuf::from) {
            Some(chosen) if chosen == Path::new("none") => return Err(missing()),
            Some(chosen) => return Self::load(&library_under(&chosen).unwrap_or(chosen)),
            None => {}
        }
        if let Some(pinned) = pinned_library() {
            return Self::load(&pinned);
        }
        let toolkits = ["CUDA_PATH", "CUDA_HOME"]
            .into_iter()
            .filter_map(setting)
            .chain(cfg!(unix).then(|| "/usr/local/cuda".into()));
        let mut candidates = FILES
            .iter()
            .map(PathBuf::from)
            .chain(toolkits.filter_map(|folder| library_under(folder.as_ref())));
        candidates.find_map(|file| Self::load(&file).ok()).ok_or_else(missing)
    }

    pub fn load(file: &Path) -> Result<Self, Error> {
        let broken = |error: libloading::Error| {
            let cause =
                std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
            Error::Broken(format!(
                "{} is not a working NVRTC: {cause}\nhelp: delete it or unset {VARIABLE}, then {}",
                file.display(),
                how_to_install()
            ))
        };
        // NVRTC opens its built-ins by bare name, which fails off the loader's path unless they are loaded.
        for entry in
            file.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten()
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.contains("nvrtc-builtins") && !name.contains(".alt") && !name.contains("static")
            {
                // SAFETY: this is part of the compiler that the user installed.
                std::mem::forget(unsafe { Library::new(entry.path()) });
            }
        }
        let (mut major, mut minor) = (0, 0);
        // SAFETY: as above, and this is the function's type in NVIDIA's header.
        let library = unsafe {
            let library = Library::new(file).map_err(broken)?;
            library
                .get::<unsafe extern "C" fn(*mut i32, *mut i32) -> u32>(b"nvrtcVersion")
                .map_err(broken)?(&mut major, &mut minor);
            Box::leak(Box::new(library))
        };
        let file = real_path(library).unwrap_or_else(|| file.into());
        Ok(Self { file, version: Version(major, minor), library })
    }
}

/// The file behind a library that was opened by its bare name.
#[cfg(unix)]
fn real_path(library: &Library) -> Option<PathBuf> {
    // SAFETY: `dladdr` fills in `info`, whose name is a C string that lives as long as the library.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let found =
            libc::dladdr(*library.get::<*const std::ffi::c_void>(b"nvrtcVersion").ok()?, &mut info)
                != 0;
        found
            .then(|| std::ffi::CStr::from_ptr(info.dli_fname).to_string_lossy().into_owned().into())
    }
}

#[cfg(not(unix))]
fn real_path(_: &Library) -> Option<PathBuf> {
    None
}

//! The pinned tools, and where each one lives in the cache.

pub mod cache;
pub mod python;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// An environment variable, if it is set to something.
pub fn setting(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

pub struct Tool {
    pub name: &'static str,
    pub version: &'static str,
}

pub const MDBOOK: Tool = Tool { name: "mdbook", version: "0.5.4" };
pub const QUIZ: Tool = Tool { name: "mdbook-quiz", version: "0.5.0" };
pub const EVCXR: Tool = Tool { name: "evcxr_jupyter", version: "0.22.0" };
pub const JUPYTERLAB: Tool = Tool { name: "jupyterlab", version: "4.4.10" };
/// For a system whose own is missing or too old.
pub const NODE: Tool = Tool { name: "node", version: "20.20.2" };
/// The oldest CUDA 12, so that every CUDA 12 driver accepts its PTX.
pub const NVRTC: Tool = if cfg!(target_arch = "aarch64") {
    NVRTC_ON_ARM
} else {
    Tool { version: "12.0.140", ..NVRTC_ON_ARM }
};
/// Arm has none older.
pub const NVRTC_ON_ARM: Tool = Tool { name: "nvidia-cuda-nvrtc-cu12", version: "12.3.107" };
/// Half precision and cooperative groups. These headers are newer than [`NVRTC`], whose own
/// release's CUB needs a C++ library, and whose `bfloat16` has no arithmetic below capability 8.0.
pub const RUNTIME_HEADERS: Tool = Tool { name: "nvidia-cuda-runtime-cu12", version: "12.9.79" };
/// CUB and `cuda::std`.
pub const CCCL_HEADERS: Tool = Tool { name: "nvidia-cuda-cccl-cu12", version: "12.9.27" };
/// What `mma.h` includes. For CUDA 12 it comes only with the whole of ptxas.
pub const CRT_HEADERS: Tool = Tool { name: "nvidia-cuda-crt", version: "13.0.88" };
/// Its program holds clang 22.1.
pub const ZIG: Tool = Tool { name: "ziglang", version: "0.17.1" };
/// The tests also compile with this one.
pub const NVRTC_13: Tool = Tool { name: "nvidia-cuda-nvrtc", version: "13.0.88" };
/// It has ptxas, with which the tests assemble the shipped PTX.
pub const PTXAS: Tool = Tool { name: "nvidia-cuda-nvcc-cu12", version: "12.3.107" };

impl Tool {
    pub fn folder_name(&self) -> String {
        format!("{}-{}", self.name, self.version)
    }

    pub fn folder(&self) -> Result<PathBuf> {
        Ok(cache::folder()?.join("tools").join(self.folder_name()))
    }

    /// Where `cargo install --root folder` puts the program.
    pub fn program_in(&self, folder: &Path) -> PathBuf {
        folder.join("bin").join(format!("{}{}", self.name, std::env::consts::EXE_SUFFIX))
    }

    /// Unpacks a Python package in the cache, unless it is there, and returns its folder.
    pub fn install_wheel(&self, is_complete: impl Fn(&Path) -> bool) -> Result<PathBuf> {
        cache::install(&self.folder_name(), is_complete, |folder| self.unpack_wheel(folder))
    }

    pub fn unpack_wheel(&self, folder: &Path) -> Result<()> {
        self.unpack_wheel_for(&[], folder)
    }

    /// `platforms` are pip's names for another system.
    pub fn unpack_wheel_for(&self, platforms: &[&str], folder: &Path) -> Result<()> {
        let mut pip = python::python()?;
        pip.args(["-m", "pip", "install", "--no-deps", "--only-binary=:all:"]);
        pip.args(["--disable-pip-version-check", "--no-cache-dir", "--retries=2"]);
        pip.args(platforms.iter().map(|platform| format!("--platform={platform}")));
        pip.arg("--target").arg(folder);
        pip.arg(format!("{}=={}", self.name, self.version));
        pip.env("PIP_ROOT_USER_ACTION", "ignore");
        pip.env("PIP_USER", "0");
        pip.env("PIP_REQUIRE_VIRTUALENV", "0");
        // pip may print a whole traceback, which ends with the reason.
        let output = pip.output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        let reason = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        ensure!(
            output.status.success(),
            "pip could not install {}: {reason}\nhelp: check the network, and the free space. {} moves the cache",
            self.name,
            cache::VARIABLE
        );
        Ok(())
    }
}

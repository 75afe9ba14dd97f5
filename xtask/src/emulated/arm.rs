//! Linux on 64-bit Arm, run under QEMU.

use std::path::Path;

use anyhow::Result;
use first_kernel_clang::Clang;
use first_kernel_tools::{NVRTC_ON_ARM, cache};

use super::System;
use crate::{command, system};

const GCC: &str = "aarch64-linux-gnu-gcc";

/// Programs start each other, so the kernel must hand every Arm program to QEMU. Since Linux 6.7
/// it can be told so for one namespace, which leaves the machine as it is.
const WITH_QEMU: &str = "mount -t binfmt_misc none /proc/sys/fs/binfmt_misc && \
    cat /usr/lib/binfmt.d/qemu-aarch64.conf > /proc/sys/fs/binfmt_misc/register && exec \"$@\"";

pub fn test() -> Result<()> {
    system::install(&[
        ("qemu-aarch64-static", "qemu-user-static"),
        (GCC, "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"),
    ])?;
    let cache = System::cache_for("arm")?;
    let folder = cache.clone();
    let emulator = move |program: &Path| {
        let mut qemu = command::new("unshare");
        qemu.args(["--map-root-user", "--mount", "sh", "-c", WITH_QEMU, "sh"]).arg(program);
        qemu.env("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu").env(cache::VARIABLE, &folder);
        qemu
    };
    let arm = System {
        target: "aarch64-unknown-linux-gnu",
        linker: GCC,
        platforms: &["manylinux2014_aarch64"],
        nvrtc: NVRTC_ON_ARM,
        cache,
        emulator: Box::new(emulator),
    };
    arm.install_tools()?;
    build_cpp_library(&arm.cache)?;
    arm.build()?;
    arm.test()
}

/// Under QEMU this would take ten times as long. Arm's zig finds the result in its cache.
fn build_cpp_library(cache: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.cpp"), "int main() {}")?;
    let mut zig = command::new(Clang::set_up()?);
    zig.current_dir(&folder).args([
        "c++",
        "-O2",
        "-s",
        "-target",
        "aarch64-linux-gnu.2.28",
        "main.cpp",
    ]);
    zig.env("ZIG_LIB_DIR", super::zig_folder(cache).join("lib"));
    command::run(zig.env("ZIG_GLOBAL_CACHE_DIR", cache.join("zig")))
}

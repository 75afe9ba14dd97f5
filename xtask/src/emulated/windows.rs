//! 64-bit Windows, built with MinGW-w64 and run under Wine.

use std::path::Path;

use anyhow::Result;
use first_kernel_clang::Clang;
use first_kernel_tools::{NVRTC, cache};

use super::{System, zig_folder};
use crate::{command, system};

const GCC: &str = "x86_64-w64-mingw32-gcc";

/// Rust's standard library needs this function, which Wine 8 lacks.
const RANDOM_BYTES: &str = "#include <windows.h>
BOOLEAN NTAPI SystemFunction036(void*, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(void* to, SIZE_T len) { return SystemFunction036(to, len); }
";

pub fn test() -> Result<()> {
    system::install(&[("wine", "wine wine64"), (GCC, "gcc-mingw-w64-x86-64")])?;
    let folder = System::cache_for("windows")?;
    let libraries = folder.join("libraries");
    std::fs::create_dir_all(&libraries)?;
    std::fs::write(libraries.join("random.c"), RANDOM_BYTES)?;
    let mut gcc = command::new(GCC);
    command::run(gcc.current_dir(&libraries).args([
        "-shared",
        "random.c",
        "-o",
        "bcryptprimitives.dll",
    ]))?;

    let (cache, linux_zig) = (folder.clone(), Clang::set_up()?);
    let emulator = move |program: &Path| {
        // Wine's drive Z is the root folder.
        let on_z = |path: &Path| format!("Z:{}", path.display()).replace('/', "\\");
        // Debian's `wine` is a script that asks for a 32-bit Wine too.
        let mut wine = command::new("/usr/lib/wine/wine64");
        wine.arg(program).env("WINEPREFIX", folder.join("wine")).env("WINEDEBUG", "-all");
        wine.env("WINEPATH", on_z(&libraries)).env(cache::VARIABLE, on_z(&folder));
        wine.env("LINUX_ZIG", &linux_zig).env("LINUX_ZIG_CACHE", folder.join("zig"));
        wine.env("ZIG_LIB_DIR", zig_folder(&folder).join("lib"));
        wine
    };
    let windows = System {
        target: "x86_64-pc-windows-gnu",
        linker: GCC,
        platforms: &["win_amd64"],
        nvrtc: NVRTC,
        cache,
        emulator: Box::new(emulator),
    };
    // The first start makes Wine's folders, and says so.
    command::run(&mut (windows.emulator)("wineboot".as_ref()))?;
    windows.install_tools()?;
    windows.build()?;
    replace_zig(&windows)?;
    windows.test()
}

/// xtask/wine/zig.rs says why.
fn replace_zig(windows: &System) -> Result<()> {
    let zig = zig_folder(&windows.cache).join("zig.exe");
    let real = zig.with_file_name("real-zig.exe");
    if !real.exists() {
        std::fs::rename(&zig, real)?;
    }
    let mut rustc = command::new("rustc");
    rustc.args(["xtask/wine/zig.rs", "--edition=2024", "--target", windows.target, "-o"]).arg(zig);
    command::run(rustc.env("WINEPREFIX", windows.cache.join("wine")))
}

//! Installs the pinned tools in the cache folder, unless the right version is already there.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use first_kernel_clang::{Clang, Runtime};
use first_kernel_tools::cache;
use first_kernel_tools::python::python;
use first_kernel_tools::{self as tools, Tool};

use crate::command;

pub const HAS_NVRTC: bool = !cfg!(target_os = "macos");

/// These read the standard library's source whenever a notebook starts, which takes them a minute
/// unless they are optimised.
const EVCXRS_HOT_CRATES: [&str; 18] = [
    "boxcar",
    "drop_bomb",
    "libmimalloc-sys",
    "mimalloc",
    "ra-ap-rustc_lexer",
    "ra_ap_base_db",
    "ra_ap_hir_def",
    "ra_ap_hir_expand",
    "ra_ap_intern",
    "ra_ap_mbe",
    "ra_ap_parser",
    "ra_ap_span",
    "ra_ap_syntax",
    "ra_ap_syntax-bridge",
    "ra_ap_tt",
    "rowan",
    "salsa",
    "unicode-ident",
];

/// What a reader needs for the book, the notebooks and edited kernels.
pub fn everything() -> Result<()> {
    cpp_compilers()?;
    rust()?;
    mdbook()?;
    crate::jupyter::python()?;
    println!("Everything is installed in {}", cache::folder()?.display());
    Ok(())
}

pub fn cpp_compilers() -> Result<()> {
    if HAS_NVRTC {
        nvrtc()?;
    }
    clang().map(drop)
}

pub fn clang() -> Result<PathBuf> {
    let file = Clang::set_up()?;
    Runtime::set_up(Clang { file: file.clone() })?;
    Ok(file)
}

pub fn nvrtc() -> Result<PathBuf> {
    first_kernel_nvrtc::set_up()
}

pub fn rust() -> Result<PathBuf> {
    Ok(first_kernel_host::set_up_rust()?)
}

/// Adds the standard library's source to the toolchain.
pub fn rust_sources() -> Result<()> {
    if toolchain_has("src/rust/library") {
        return Ok(());
    }
    command::run(command::new("rustup").args(["component", "add", "rust-src"]))
        .context("this needs rust-src; without rustup, install your system's package of that name")
}

/// Whether the toolchain has this folder in its `lib/rustlib`.
pub fn toolchain_has(folder: &str) -> bool {
    let sysroot =
        command::stdout(command::new("rustc").args(["--print", "sysroot"])).unwrap_or_default();
    Path::new(&sysroot).join("lib/rustlib").join(folder).is_dir()
}

/// `mdbook`, with its quiz preprocessor on the path.
pub fn mdbook() -> Result<Command> {
    let quiz = rust_program(&tools::QUIZ)?;
    let mut mdbook = command::new(rust_program(&tools::MDBOOK)?);
    mdbook.env("PATH", command::path_with(quiz.parent().unwrap_or(&quiz))?);
    Ok(mdbook)
}

/// The Python of a virtual environment in the cache. Run its tools with `-m`: it has been moved.
pub fn python_environment(name: &str, requirements: &[&str]) -> Result<Command> {
    let python_in = |folder: &Path| {
        folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
    };
    let folder = cache::install(
        name,
        |folder| python_in(folder).is_file(),
        |folder| {
            command::run(python()?.args(["-m", "venv"]).arg(folder))?;
            command::run(
                command::new(python_in(folder))
                    .args(["-m", "pip", "install", "--disable-pip-version-check", "--no-cache-dir"])
                    // Python compiles the few modules that are imported.
                    .arg("--no-compile")
                    .args(requirements),
            )
        },
    )?;
    Ok(command::new(python_in(&folder)))
}

pub fn rust_program(tool: &Tool) -> Result<PathBuf> {
    // One that the user installed serves as well, if its version is ours.
    let says_version = |program: &PathBuf| {
        command::stdout(command::new(program).arg("--version"))
            .is_some_and(|text| text.ends_with(tool.version))
    };
    if let Some(program) = command::on_path(tool.name).filter(says_version) {
        return Ok(program);
    }
    let is_complete = |folder: &Path| tool.program_in(folder).is_file();
    let folder = cache::install(&tool.folder_name(), is_complete, |folder| build(tool, folder))?;
    Ok(tool.program_in(&folder))
}

/// Unoptimised, which takes a third of the time. A reader waits for this build, and the tools then
/// have little to do.
fn build(tool: &Tool, folder: &Path) -> Result<()> {
    let mut install = command::cargo(&["install", tool.name, "--locked"]);
    install.args(["--version", tool.version]);
    install.arg("--root").arg(folder);
    for setting in
        ["opt-level=0", "lto=\"off\"", "codegen-units=16", "debug=false", "strip=\"none\""]
    {
        install.arg("--config").arg(format!("profile.release.{setting}"));
    }
    if tool.name == tools::EVCXR.name {
        for package in EVCXRS_HOT_CRATES {
            install.arg("--config").arg(format!("profile.release.package.{package}.opt-level=2"));
        }
    }
    command::run(&mut install)
}

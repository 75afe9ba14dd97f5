//! `setup rust`: builds `core` and the device crate for a GPU, once, so that an edit needs only rustc.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::toolchain::{
    DEVICE_FEATURES, FLAGS, LOCK_FILE, TARGET, Toolchain, cannot_build, sysroot, unlocked,
};
use first_kernel_tools::cache;

pub fn set_up() -> Result<PathBuf> {
    let Toolchain { name, folder } = Toolchain::planned()?;
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    cache::install(&folder_name, Toolchain::is_complete, |folder| {
        let sysroot = sysroot()?;
        add_source_of_core(&sysroot)?;
        build(&name, &sysroot, folder)?;
        Toolchain { name: name.clone(), folder: folder.into() }.prove()?;
        Ok(())
    })
}

fn add_source_of_core(sysroot: &Path) -> Result<()> {
    let source = sysroot.join("lib/rustlib/src/rust/library/core");
    if !source.is_dir() {
        // If there is no rustup, or it fails, the message below says what to do.
        let _ = unlocked("rustup")?.args(["component", "add", "rust-src"]).status();
    }
    ensure!(
        source.is_dir(),
        "the source of Rust's standard library is not in {}\n\
         help: run `rustup component add rust-src`, or install your system's `rust-src` package",
        sysroot.display()
    );
    Ok(())
}

fn build(compiler: &str, sysroot: &Path, folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir_in(folder)?;
    let (device, target) = (scratch.path().join("device"), scratch.path().join("target"));
    write_crate(&device, include_str!("device.toml"), first_kernel_embedded_files::DEVICE)?;
    fs::write(device.join("Cargo.lock"), LOCK_FILE)?;
    let macros = scratch.path().join("macros");
    write_crate(&macros, include_str!("macros.toml"), first_kernel_embedded_files::MACROS)?;

    let without_paths = format!("--remap-path-prefix={}=rust", sysroot.display());
    let flags =
        [&FLAGS[..], &["-Cembed-bitcode=yes", "-Ainternal_features", &without_paths]].concat();
    let mut cargo = unlocked("cargo")?;
    cargo.args(["rustc", "--locked", "--release", "-Zbuild-std=core", "--target", TARGET]);
    cargo.arg("--manifest-path").arg(device.join("Cargo.toml")).args(["--", DEVICE_FEATURES]);
    // A build script inherits the settings of the build around it, and these override them.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
    let status = cargo.stdout(std::io::stderr()).status().context("`cargo` cannot be run")?;
    ensure!(
        status.success(),
        "cargo failed, and its reason is above. If no download failed, {}",
        cannot_build(compiler)
    );

    let libraries = Toolchain::libraries_in(folder);
    fs::create_dir_all(&libraries)?;
    copy_libraries(&target.join(TARGET), &["rlib", "rmeta"], &libraries)?;
    copy_libraries(&target.join("release"), &[DLL_EXTENSION], &libraries)
}

fn write_crate(folder: &Path, manifest: &str, files: &[(&str, &str)]) -> Result<()> {
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    for (stem, text) in files {
        fs::write(folder.join(format!("src/{stem}.rs")), text)?;
    }
    Ok(())
}

/// Where in its folder cargo keeps them differs from one version to the next.
fn copy_libraries(from: &Path, endings: &[&str], to: &Path) -> Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let path = entry.path();
        // A name without a hash is cargo's second name for a library.
        let has_hash = entry.file_name().to_string_lossy().contains('-');
        if path.is_dir() {
            copy_libraries(&path, endings, to)?;
        } else if has_hash && endings.iter().any(|ending| path.extension() == Some(ending.as_ref()))
        {
            fs::copy(&path, to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

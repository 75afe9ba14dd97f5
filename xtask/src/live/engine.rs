//! Compiles `crates/web-engine` to WebAssembly.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{command, setup};

const TARGET: &str = "wasm32-unknown-unknown";
/// As much as the command's main thread has.
const STACK_BYTES: u32 = 8 << 20;
const MEMORY_BYTES: u32 = 2 << 30;

pub struct Engine {
    pub file: PathBuf,
    /// The folder of each package that is in it.
    pub packages: Vec<PathBuf>,
}

pub fn build() -> Result<Engine> {
    let mut cargo =
        command::cargo(&["rustc", "--quiet", "--locked", "--package=first-kernel-web-engine"]);
    cargo.args(["--lib", "--crate-type=cdylib", "--profile=page", "--target", TARGET]);
    // A folder of its own, so that the reader's `cargo run` does not wait for a lock.
    cargo.arg("--target-dir=target/live/build");
    if !setup::toolchain_has(TARGET) {
        setup::rust_sources()?;
        cargo.arg("-Zbuild-std=std,panic_abort").env("RUSTC_BOOTSTRAP", "1");
    }
    let linking = [
        format!("-Clink-arg=-zstack-size={STACK_BYTES}"),
        format!("-Clink-arg=--max-memory={MEMORY_BYTES}"),
    ];

    let mut file = None;
    let mut packages = Vec::new();
    for artifact in command::artifacts(cargo, &linking)? {
        // The others are build scripts and macros.
        if artifact.filenames.iter().any(|path| path.iter().any(|part| part == TARGET)) {
            packages.extend(artifact.manifest_path.parent().map(PathBuf::from));
        }
        let mut files = artifact.filenames.into_iter();
        file = files.find(|path| path.extension() == Some("wasm")).or(file);
    }
    Ok(Engine { file: file.context("cargo built no WebAssembly")?.into(), packages })
}

//! Compiles `crates/web-engine` to WebAssembly.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde::Deserialize;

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

/// One of cargo's messages.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

pub fn build() -> Result<Engine> {
    let mut cargo =
        command::cargo(&["rustc", "--quiet", "--locked", "--package=first-kernel-web-engine"]);
    cargo.args(["--lib", "--crate-type=cdylib", "--profile=page", "--target", TARGET]);
    // A folder of its own, so that the reader's `cargo run` does not wait for a lock.
    cargo.args(["--target-dir=target/live/build", "--message-format=json-render-diagnostics"]);
    if !setup::toolchain_has(TARGET) {
        setup::rust_sources()?;
        cargo.arg("-Zbuild-std=std,panic_abort").env("RUSTC_BOOTSTRAP", "1");
    }
    cargo.arg("--");
    cargo.arg(format!("-Clink-arg=-zstack-size={STACK_BYTES}"));
    cargo.arg(format!("-Clink-arg=--max-memory={MEMORY_BYTES}"));
    let messages =
        command::stdout(cargo.stderr(Stdio::inherit())).context("the engine did not build")?;

    let mut file = None;
    let mut packages = Vec::new();
    for artifact in messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok())
    {
        // The others are build scripts and macros.
        let is_linked = |path: &PathBuf| path.iter().any(|part| part == TARGET);
        if artifact.filenames.iter().any(is_linked) {
            packages.extend(artifact.manifest_path.parent().map(PathBuf::from));
        }
        let is_wasm = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "wasm");
        file = artifact.filenames.into_iter().find(is_wasm).or(file);
    }
    Ok(Engine { file: file.context("cargo built no WebAssembly")?, packages })
}

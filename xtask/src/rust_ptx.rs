//! The shipped PTX of the book's Rust kernels.
//!
//! No two versions of rustc give the same bytes, and none is pinned. So a file is made again only
//! when its source, the device crate, the flags or the finishing has changed.

use anyhow::Result;
use first_kernel_program::rust::{Sources, Toolchain, fingerprint};

use crate::{files, setup};

/// The files in `kernels/rust` that are no mere modules.
pub fn kernels() -> Result<Vec<String>> {
    let mut kernels = Vec::new();
    for path in files::under("kernels/rust", ".rs") {
        if files::read(&path)?.contains("#[kernel]") {
            kernels.push(path);
        }
    }
    Ok(kernels)
}

/// What the kernel's file in `kernels/ptx` should hold.
pub fn current(kernel: &str) -> Result<String> {
    let source = files::read(kernel)?;
    let mut modules = Vec::new();
    for name in Sources::modules_of(&source) {
        modules.push((name, files::read(&files::resolve(kernel, &format!("{name}.rs")))?));
    }
    let modules = Vec::from_iter(modules.iter().map(|(name, text)| (*name, text.as_str())));
    let sources = Sources::new(kernel, &source, &modules)?;

    let finishing = files::hash(&files::under("crates/program/src/rust/finish", ".rs"))?;
    let recipe = format!("//@recipe {} {}\n", fingerprint(), &finishing[..16]);
    let ending = recipe + &sources.shipped_ending();
    if let Ok(old) = files::read(&files::ptx_of(kernel))
        && old.ends_with(&ending)
    {
        return Ok(old);
    }
    setup::rust()?;
    Ok(Toolchain::find()?.compile(&sources)?.ptx + &ending)
}

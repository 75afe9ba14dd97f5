//! Chapter 21: GPT-2, one token at a time, on the kernels in `kernels/gpt2.cu`.

mod config;
#[cfg(feature = "program")]
mod download;
mod kernels;
mod model;
mod swap;
mod weights;

use std::path::Path;

use anyhow::{Context, Result};

pub use config::Config;
#[cfg(feature = "program")]
pub use download::download;
pub use model::{Model, Options};

/// Reads a file, and gives its bytes to `parse`. An error names the file.
pub fn parse_file<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    let name = path.display();
    let bytes =
        std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
    parse(&bytes).with_context(|| format!("cannot use {name}"))
}

//! Reads a reader's source file, for `check` and `run`.

use std::path::Path;

use anyhow::{Result, ensure};
use first_kernel_program::MAX_SOURCE_BYTES;

pub fn read(path: &Path) -> Result<String> {
    let metadata = std::fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(
        metadata.len() <= MAX_SOURCE_BYTES as u64,
        "it is over the limit of {MAX_SOURCE_BYTES} bytes"
    );
    Ok(first_kernel::source_text(&std::fs::read(path)?))
}

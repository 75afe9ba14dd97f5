//! Reads a reader's source file, for `check` and `run`.

use std::path::Path;

use anyhow::{Result, ensure};
use first_kernel_compilation::{HOLDS_NULS, MAX_SOURCE_BYTES};

pub fn is_rust(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rs"))
}

pub fn read(path: &Path) -> Result<String> {
    let metadata = std::fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(
        metadata.len() <= MAX_SOURCE_BYTES as u64,
        "it is over the limit of {MAX_SOURCE_BYTES} bytes"
    );
    let text = first_kernel::source_text(&std::fs::read(path)?);
    ensure!(!text.contains('\0'), "it {HOLDS_NULS}");
    Ok(text)
}

//! Reads and writes a report's files, with errors that name them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::data::Report;

/// A real report is about a fiftieth of this.
const MAX_BYTES: u64 = 1_000_000;

/// Refuses a bad path before the measuring, which would otherwise be lost.
pub fn check_output(page: &Path) -> Result<()> {
    let name = page.display();
    let ending = page.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        (ending == "html" || ending == "htm") && !page.is_dir(),
        "`--output` takes the name of a page, such as my-card.html, and got `{name}`"
    );
    let folder = page.parent().filter(|folder| !folder.as_os_str().is_empty());
    if let Err(error) = tempfile::tempfile_in(folder.unwrap_or(Path::new("."))) {
        bail!("cannot write {name}: its folder: {}", error.kind());
    }
    Ok(())
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).map_err(|error| anyhow!("cannot write {}: {error}", path.display()))
}

/// Reads a saved report, in whatever encoding an editor or a shell has left it.
pub fn read(path: &Path) -> Result<Report> {
    let load = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "it is far too large to be a report");
        let text = first_kernel_host::source_text(&bytes);
        ensure!(
            !text.trim_start().starts_with('<'),
            "it looks like a page; give the .json file that was written beside it"
        );
        Report::from_json(&serde_json::from_str(&text).context("it is damaged, or not JSON")?)
    };
    load().map_err(|error| anyhow!("cannot read {}: {error:#}", path.display()))
}

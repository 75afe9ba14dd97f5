//! The folder that holds installed tools, outside any checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::setting;

pub const VARIABLE: &str = "FIRST_KERNEL_CACHE";
const PARTIAL: &str = ".partial-";
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

pub fn folder() -> Result<PathBuf> {
    if let Some(chosen) = setting(VARIABLE) {
        return Ok(std::path::absolute(chosen)?);
    }
    let base = dirs::cache_dir().filter(|base| base.is_absolute());
    let base =
        base.with_context(|| format!("there is no home folder to keep tools in: set {VARIABLE}"))?;
    Ok(base.join("first-kernel"))
}

/// The folder, which is made if it is not there yet.
pub fn existing_folder() -> Result<PathBuf> {
    let folder = folder()?;
    fs::create_dir_all(&folder).map_err(|error| unwritable(&folder, error))?;
    Ok(folder)
}

/// The folder, if a tool could be installed there. This makes no folder.
pub fn writable_folder() -> Result<PathBuf> {
    let folder = folder()?;
    let tools = folder.join("tools");
    let nearest = tools.ancestors().find(|path| path.exists()).unwrap_or(&tools);
    tempfile::tempfile_in(nearest).map_err(|error| unwritable(&folder, error))?;
    Ok(folder)
}

/// A new folder among the tools.
fn partial_folder(tools: &Path) -> Result<TempDir> {
    let made = fs::create_dir_all(tools).and_then(|()| TempDir::with_prefix_in(PARTIAL, tools));
    made.map_err(|error| unwritable(tools, error))
}

fn unwritable(folder: &Path, error: std::io::Error) -> anyhow::Error {
    anyhow::anyhow!(
        "cannot write to {}: {error}\nhelp: set {VARIABLE} to a folder that you can write to",
        folder.display()
    )
}

/// Has `fill` make a tool's folder under another name, then renames it. A folder with the real name
/// is therefore complete, whatever was interrupted and however many installs ran at once.
pub fn install(
    name: &str,
    is_complete: impl Fn(&Path) -> bool,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let tools = folder()?.join("tools");
    let target = tools.join(name);
    if is_complete(&target) {
        return Ok(target);
    }
    let partial = partial_folder(&tools)?;
    remove_abandoned(&tools);
    eprintln!("Installing {name} in {}", tools.display());
    let content = partial.path().join("content");
    fs::create_dir(&content)?;
    fill(&content)?;
    anyhow::ensure!(
        is_complete(&content),
        "the download of {name} lacks the files that it should have"
    );
    if target.exists() && !is_complete(&target) {
        // Someone has deleted part of it. It goes when `partial` does.
        let _ = fs::rename(&target, partial.path().join("damaged"));
    }
    match fs::rename(&content, &target) {
        Err(error) if !is_complete(&target) => {
            Err(error).with_context(|| format!("cannot create {}", target.display()))
        }
        _ => Ok(target),
    }
}

fn remove_abandoned(tools: &Path) {
    for entry in fs::read_dir(tools).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|data| data.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(PARTIAL)
            && age.is_some_and(|age| age > ABANDONED_AFTER)
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

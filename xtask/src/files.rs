//! The repository's files. Paths here are relative to its root and use `/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn root() -> PathBuf {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    manifest.and_then(|folder| folder.parent().map(Into::into)).unwrap_or_else(|| ".".into())
}

pub fn exists(path: &str) -> bool {
    root().join(path).exists()
}

/// With `\n` line ends, however the file was checked out.
pub fn read(path: &str) -> Result<String> {
    Ok(first_kernel_host::source_text(
        &fs::read(root().join(path)).with_context(|| format!("cannot read {path}"))?,
    ))
}

pub fn write(path: &str, contents: &str) -> Result<()> {
    let full = root().join(path);
    full.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(full, contents).with_context(|| format!("cannot write {path}"))
}

/// Every file at or below `path` whose name ends so, sorted.
pub fn under(path: &str, ending: &str) -> Vec<String> {
    let Ok(entries) = fs::read_dir(root().join(path)) else {
        return Vec::from_iter((exists(path) && path.ends_with(ending)).then(|| path.to_owned()));
    };
    let names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let kept = names.filter(|name| {
        !name.starts_with('.')
            && !["target", "node_modules", "__pycache__"].contains(&name.as_str())
    });
    let mut files: Vec<String> =
        kept.flat_map(|name| under(&format!("{path}/{name}"), ending)).collect();
    files.sort();
    files
}

pub fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

/// The path that `relative` names from within the file `from`.
pub fn resolve(from: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." | "" => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Of the files' names and contents.
pub fn hash(paths: &[String]) -> Result<String> {
    let mut text = String::new();
    for path in paths {
        text += &format!("{path}\0{}\0", read(path)?);
    }
    Ok(sha256(&text))
}

pub fn sha256(text: &str) -> String {
    hmac_sha256::Hash::hash(text.as_bytes()).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Where a kernel's shipped PTX is kept.
pub fn ptx_of(kernel: &str) -> String {
    let prefix = if kernel.ends_with(".rs") { "rust_" } else { "" };
    format!("kernels/ptx/{prefix}{}.ptx", stem(kernel))
}

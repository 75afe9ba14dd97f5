//! `licences.txt`, for everything of other people's that the site hands out.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files;

const HEADING: &str = "\
The live parts of First Kernel include the software below. They also include Rust's standard library,
which is copyright the Rust Project Developers, and is used under the Apache License 2.0, given below.

";

/// `packages` are the folders of the engine's crates.
pub fn write(site: &str, packages: &[PathBuf]) -> Result<()> {
    let mut text = HEADING.to_owned();
    text += &files::read("web/live/licences-compiler.txt")?;
    text += "\n";
    text += &files::read(&format!("{site}/licences-editor.txt"))?;

    let checkout = files::root().canonicalize()?;
    let mut packages = packages.to_vec();
    packages.sort_by_key(|folder| folder.file_name().map(ToOwned::to_owned));
    for folder in packages {
        let is_ours = folder.canonicalize()?.starts_with(&checkout);
        let is_rusts = folder.iter().any(|part| part == "rustlib");
        if !is_ours && !is_rusts {
            text += &of_package(&folder)?;
        }
    }
    files::write(&format!("{site}/licences.txt"), &text)
}

fn of_package(folder: &Path) -> Result<String> {
    let name = folder.file_name().unwrap_or_default().display();
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let file = entry.file_name().to_string_lossy().to_uppercase();
        if ["LICENSE", "COPYING", "NOTICE"].iter().any(|start| file.starts_with(start))
            && entry.path().is_file()
        {
            paths.push(entry.path());
        }
    }
    ensure!(!paths.is_empty(), "{name} has no licence file");
    paths.sort();
    let mut text = format!("== {name} ==\n\n");
    for path in paths {
        writeln!(text, "{}\n", fs::read_to_string(path)?.trim())?;
    }
    Ok(text)
}

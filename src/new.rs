//! `first-kernel new`: a crate of the reader's own, from `starter/`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use first_kernel_embedded_files::STARTER;
use first_kernel_words::visible;

/// Cargo refuses these for a program, or the crate already uses them.
const TAKEN: [&str; 5] = ["build", "cudarc", "deps", "examples", "incremental"];

pub fn run(folder: &Path) -> Result<()> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_plain),
        "`{name}` cannot name a crate\nhelp: start with a letter, and use only ASCII letters, digits, `-` and `_`"
    );
    ensure!(!TAKEN.contains(&&*name), "`{name}` cannot name this crate: cargo needs that name");
    ensure!(folder.symlink_metadata().is_err(), "{} exists already", folder.display());
    for (path, text) in STARTER.iter().chain(&[(".gitignore", "/target/\n")]) {
        let text =
            text.lines().filter(|line| !line.contains(" ANCHOR")).map(|line| format!("{line}\n"));
        let mut text = String::from_iter(text);
        if *path == "Cargo.toml" {
            text = text.replacen("\"collatz\"", &format!("\"{name}\""), 1);
        }
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!(
        "Made the crate `{name}` in {}. Its kernel is src/collatz.cu. In that folder:\n\n\
         \x20   first-kernel exec cargo test    tests it on the simulator\n\
         \x20   first-kernel exec cargo run     runs it on the simulator\n\
         \x20   cargo run                       runs it on a GPU",
        visible(&folder.display().to_string())
    );
    Ok(())
}

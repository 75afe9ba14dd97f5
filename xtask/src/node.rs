//! The npm packages: the editor, clang, the linters and the browser driver. They live
//! in the cache, linked into the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use first_kernel_tools::cache;

use crate::{command, files};

const FOLDER: &str = "web";
const MANIFESTS: [&str; 3] = ["package.json", "package-lock.json", ".npmrc"];

/// `npm run SCRIPT`, with the packages installed.
pub fn script(name: &str) -> Result<Command> {
    command::stdout(npm().arg("--version")).context(
        "the live book, its tests and the JavaScript lints need Node.js 20.19 or later, with npm",
    )?;
    let version = files::hash(&MANIFESTS.map(|file| format!("{FOLDER}/{file}")))?;
    let is_complete = |folder: &Path| folder.join("node_modules").is_dir();
    let folder = cache::install(&format!("node-{}", &version[..12]), is_complete, install)?;
    let link = files::root().join(FOLDER).join("node_modules");
    let packages = folder.join("node_modules");
    if link.canonicalize().ok() != Some(packages.canonicalize()?) {
        // This removes a link without following it.
        let _ = fs::remove_dir_all(&link);
        make_link(&packages, &link)?;
    }
    let mut npm = npm();
    npm.args(["run", "--silent", name]);
    Ok(npm)
}

fn install(folder: &Path) -> Result<()> {
    for file in MANIFESTS {
        fs::copy(files::root().join(FOLDER).join(file), folder.join(file))?;
    }
    let mut npm = npm();
    npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]);
    command::run(npm.current_dir(folder))
}

fn npm() -> Command {
    let mut npm = command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(files::root().join(FOLDER));
    npm
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path) -> Result<()> {
    Ok(std::os::unix::fs::symlink(target, link)?)
}

/// A junction, unlike a symbolic link, needs no special rights.
#[cfg(windows)]
fn make_link(target: &Path, link: &Path) -> Result<()> {
    command::run(command::new("cmd").args(["/C", "mklink", "/J"]).arg(link).arg(target))
}

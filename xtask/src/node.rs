//! The npm packages: the editor, clang, the linters and the browser driver. They live
//! in the cache, linked into the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use first_kernel_tools::{NODE, cache, setting};

use crate::{command, files};

const FOLDER: &str = "web";
const MANIFESTS: [&str; 3] = ["package.json", "package-lock.json", ".npmrc"];

pub const WANTED: &str = "Node.js 20.19 or later, with npm";
const OLDEST: [u32; 2] = [20, 19];

pub fn is_there() -> bool {
    let version =
        command::stdout(node().args(["--print", "process.versions.node"])).unwrap_or_default();
    let numbers = Vec::from_iter(version.split('.').map_while(|number| number.parse::<u32>().ok()));
    numbers[..] >= OLDEST[..] && command::stdout(npm().arg("--version")).is_some()
}

/// Fetches Node.js for Linux from its makers, or from the mirror that `NODEJS_ORG_MIRROR` names.
pub fn install_node() -> Result<()> {
    let site = setting("NODEJS_ORG_MIRROR").unwrap_or("https://nodejs.org/dist".into());
    let (version, processor) =
        (NODE.version, if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" });
    let address = format!("{}/v{version}/node-v{version}-linux-{processor}.tar.gz", site.display());
    let fill = |folder: &Path| {
        let archive = folder.join("node.tar.gz");
        command::run(
            command::new("curl").args(["--fail", "--location", &address, "--output"]).arg(&archive),
        )?;
        command::run(
            command::new("tar")
                .current_dir(folder)
                .args(["--strip-components=1", "-xf"])
                .arg(&archive),
        )?;
        Ok(fs::remove_file(archive)?)
    };
    cache::install(&NODE.folder_name(), |folder| NODE.program_in(folder).is_file(), fill)?;
    Ok(())
}

/// Whether Playwright has fetched a Chromium of its own.
pub fn has_chromium() -> bool {
    script("has-chromium").is_ok_and(|mut check| command::stdout(&mut check).is_some())
}

pub fn node() -> Command {
    with_our_node("node")
}

/// The Node.js in the cache comes first on its path, if there is one.
fn with_our_node(program: &str) -> Command {
    let mut command = command::new(program);
    if let Ok(path) = NODE.folder().and_then(|folder| command::path_with(&folder.join("bin"))) {
        command.env("PATH", path);
    }
    command
}

/// `npm run SCRIPT`, with the packages installed.
pub fn script(name: &str) -> Result<Command> {
    ensure!(is_there(), "the live book, its tests and the JavaScript lints need {WANTED}");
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
    let mut npm = with_our_node(if cfg!(windows) { "npm.cmd" } else { "npm" });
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

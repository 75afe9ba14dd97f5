//! What the tests need of the system: Python, ShellCheck, Node.js and Chromium.
//!
//! On Debian and Ubuntu they are installed. Elsewhere, whatever is missing is named.

use std::process::Command;

use anyhow::{Result, ensure};
use first_kernel_tools::python::python;
use first_kernel_tools::setting;

use crate::test::Stage;
use crate::{command, node};

/// web/tests/book.mjs looks for the same names.
const BROWSERS: [&str; 5] =
    ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome.exe"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Debian,
    Ubuntu,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Need {
    Python,
    ShellCheck,
    Node,
    Chromium,
}

pub fn prepare(stages: &[Stage]) -> Result<()> {
    let mut missing = vec![Need::Python, Need::Node];
    missing.extend(stages.contains(&Stage::Lint).then_some(Need::ShellCheck));
    missing.extend(stages.contains(&Stage::Browser).then_some(Need::Chromium));
    missing.retain(|need| !need.is_met());
    let family = Family::of_this_system();
    let packages = packages_for(&missing, family)?;

    install_packages(&packages)?;
    if missing.contains(&Need::Node) {
        node::install_node()?;
    }
    if missing.contains(&Need::Chromium) && family == Family::Ubuntu {
        eprintln!(
            "Ubuntu has Chromium only as a snap, so Playwright fetches its own. It installs the \
             libraries for that through sudo, which may ask for your password."
        );
        command::run(&mut node::script("install-chromium")?)?;
    }
    Ok(())
}

/// For a stage that only Debian and Ubuntu can run. Each program is given with its packages.
pub fn install(programs: &[(&str, &str)]) -> Result<()> {
    let missing = programs.iter().filter(|(program, _)| command::on_path(program).is_none());
    let packages = Vec::from_iter(missing.flat_map(|(_, packages)| packages.split(' ')));
    ensure!(
        packages.is_empty() || Family::of_this_system() != Family::Other,
        "this stage needs Debian's packages {}",
        packages.join(", ")
    );
    install_packages(&packages)
}

fn install_packages(packages: &[&str]) -> Result<()> {
    if !packages.is_empty() {
        let is_root = command::stdout(command::new("id").arg("-u")).is_some_and(|id| id == "0");
        let how = if is_root { "" } else { ", through sudo, which may ask for your password" };
        eprintln!("The tests need {}. Installing them with apt-get{how}.", packages.join(", "));
        command::run(apt_get(is_root).arg("update"))?;
        command::run(
            apt_get(is_root).args(["install", "--yes", "--no-install-recommends"]).args(packages),
        )?;
    }
    Ok(())
}

/// What to ask of apt-get.
fn packages_for(missing: &[Need], family: Family) -> Result<Vec<&'static str>> {
    // Without ShellCheck, one lint says that it is skipped.
    let names =
        Vec::from_iter(missing.iter().filter(|need| **need != Need::ShellCheck).map(Need::name));
    if family == Family::Other {
        ensure!(
            names.is_empty(),
            "the tests need these, so install them first:\n  {}",
            names.join("\n  ")
        );
        return Ok(Vec::new());
    }
    let packages = missing.iter().flat_map(|need| match (need, family) {
        (Need::Python, _) => &["python3-pip", "python3-venv"][..],
        (Need::ShellCheck, _) => &["shellcheck"],
        // The system's own Node.js may be too old, so these fetch one.
        (Need::Node, _) => &["ca-certificates", "curl"],
        (Need::Chromium, Family::Debian) => &["chromium-headless-shell", "fonts-dejavu-core"],
        (Need::Chromium, _) => &["fonts-dejavu-core"],
    });
    Ok(packages.copied().collect())
}

fn apt_get(is_root: bool) -> Command {
    let mut apt_get = command::new(if is_root { "env" } else { "sudo" });
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    apt_get
}

impl Family {
    fn of_this_system() -> Self {
        Self::of(&std::fs::read_to_string("/etc/os-release").unwrap_or_default())
    }

    /// `release` is the text of /etc/os-release.
    fn of(release: &str) -> Self {
        let ids =
            release.lines().filter(|line| line.starts_with("ID=") || line.starts_with("ID_LIKE="));
        match String::from_iter(ids) {
            ids if ids.contains("ubuntu") => Self::Ubuntu,
            ids if ids.contains("debian") => Self::Debian,
            _ => Self::Other,
        }
    }
}

impl Need {
    fn name(&self) -> &'static str {
        match self {
            Self::Python => "Python 3, with pip and venv",
            Self::ShellCheck => "ShellCheck",
            Self::Node => node::WANTED,
            Self::Chromium => "Chromium or Chrome, on the path or named by CHROMIUM",
        }
    }

    fn is_met(self) -> bool {
        match self {
            Self::Python => python().is_ok_and(|mut python| {
                command::stdout(python.args(["-c", "import ensurepip"])).is_some()
            }),
            Self::ShellCheck => command::on_path("shellcheck").is_some(),
            Self::Node => node::is_there(),
            Self::Chromium => {
                setting("CHROMIUM").is_some()
                    || BROWSERS.iter().any(|name| command::on_path(name).is_some())
                    || node::has_chromium()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_belongs_to_the_family_that_it_is_like() {
        assert_eq!(Family::of("NAME=Debian\nID=debian\n"), Family::Debian);
        assert_eq!(Family::of("ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n"), Family::Ubuntu);
        assert_eq!(Family::of("ID=fedora\nHOME_URL=debian\n"), Family::Other);
    }

    #[test]
    fn elsewhere_all_that_is_missing_is_named_at_once() {
        let error =
            packages_for(&[Need::Node, Need::Chromium], Family::Other).unwrap_err().to_string();
        assert!(error.contains("Node.js") && error.contains("Chromium"), "{error}");
        assert_eq!(packages_for(&[Need::ShellCheck], Family::Other).unwrap(), [""; 0]);
        assert_eq!(
            packages_for(&[Need::Chromium], Family::Debian).unwrap()[0],
            "chromium-headless-shell"
        );
    }
}

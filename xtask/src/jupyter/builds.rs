//! evcxr's build folders. Left to itself, it compiles the crate afresh for every notebook and every
//! restart, and two notebooks cannot share a folder. So each gets a copy of one built ahead.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use first_kernel_tools::cache;

use crate::{command, files};

/// Tells evcxr where to build.
pub const VARIABLE: &str = "EVCXR_TMPDIR";

pub struct Builds {
    pub folder: PathBuf,
}

/// A folder that no other process uses until this is dropped, or its process dies.
pub struct Held {
    pub folder: PathBuf,
    _lock: File,
}

/// What Jupyter runs to start a notebook's kernel.
pub fn run_kernel(builds: &Builds, evcxr: &Path, connection_file: &Path) -> Result<()> {
    let mut kernel = Command::new(evcxr);
    kernel.arg("--control_file").arg(connection_file);
    // evcxr turns backtraces on. An error such as `verify`'s is not helped by one.
    kernel.env("RUST_LIB_BACKTRACE", "0");
    if std::env::var_os(VARIABLE).is_some() {
        return command::run(&mut kernel);
    }
    let copy = builds.copy_of_template()?;
    command::run(kernel.env(VARIABLE, &copy.folder))
}

impl Builds {
    pub fn of_this_checkout() -> Result<Self> {
        let checkout = files::sha256(&files::root().canonicalize()?.to_string_lossy());
        let folder = cache::folder()?.join("lab").join(&checkout[..12]);
        fs::create_dir_all(folder.join(".cargo"))?;
        fs::write(folder.join(".cargo/config.toml"), include_str!("profile.toml"))?;
        Ok(Self { folder })
    }

    /// Waits if it is being built or copied.
    pub fn template(&self) -> Result<Held> {
        let lock = self.lock_file("template")?;
        lock.lock()?;
        let folder = self.folder.join("template");
        fs::create_dir_all(&folder)?;
        Ok(Held { folder, _lock: lock })
    }

    /// Deletes the copies that no notebook is using.
    pub fn clear_idle(&self) -> Result<()> {
        for number in (0..).take_while(|number| self.lock_path(&copy_name(*number)).exists()) {
            self.empty_copy(number)?;
        }
        Ok(())
    }

    fn copy_of_template(&self) -> Result<Held> {
        let mut number = 0;
        let copy = loop {
            if let Some(copy) = self.empty_copy(number)? {
                break copy;
            }
            number += 1;
        };
        copy_with_dates(&self.template()?.folder, &copy.folder)
            .with_context(|| format!("cannot fill {}", copy.folder.display()))?;
        Ok(copy)
    }

    /// `None` if a notebook is using it.
    fn empty_copy(&self, number: usize) -> Result<Option<Held>> {
        let name = copy_name(number);
        let lock = self.lock_file(&name)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(fs::TryLockError::WouldBlock) => return Ok(None),
            Err(fs::TryLockError::Error(error)) => return Err(error.into()),
        }
        let folder = self.folder.join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        Ok(Some(Held { folder, _lock: lock }))
    }

    fn lock_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.lock"))
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.lock_path(name);
        File::create(&path).with_context(|| format!("cannot create {}", path.display()))
    }
}

fn copy_name(number: usize) -> String {
    format!("notebook-{number}")
}

/// Cargo tells what is up to date by the files' dates.
fn copy_with_dates(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_with_dates(&entry.path(), &copy)?;
        } else {
            fs::copy(entry.path(), &copy)?;
            File::options().write(true).open(copy)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_open_notebook_has_its_own_copy_and_idle_ones_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let builds = Builds { folder: folder.path().into() };
        let built = builds.template().unwrap().folder.join("built");
        File::create(built).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();

        let first = builds.copy_of_template().unwrap();
        let second = builds.copy_of_template().unwrap();
        assert_ne!(first.folder, second.folder);
        let date = fs::metadata(second.folder.join("built")).unwrap().modified().unwrap();
        assert_eq!(date, std::time::UNIX_EPOCH);

        let closed = first.folder.clone();
        first._lock.unlock().unwrap();
        builds.clear_idle().unwrap();
        assert!(!closed.exists());
        assert!(second.folder.join("built").exists());
    }
}

//! An empty folder to run a program in.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self(tempfile::Builder::new().prefix("my größe ").tempdir().unwrap())
    }
}

impl Folder {
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::default();
        folder.write(name, contents);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(self).unwrap().count()
    }

    /// `program` is `first-kernel`, or an example's name.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Command {
        let is_command = program == "first-kernel";
        let mut command = if is_command { crate::first_kernel() } else { crate::example(program) };
        command.current_dir(self).args(arguments);
        command
    }
}

impl AsRef<Path> for Folder {
    fn as_ref(&self) -> &Path {
        self.0.path()
    }
}

//! Reads a kernel's file, and the headers or modules that lie where its `#include`s or `mod`s say.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use first_kernel_compilation::Header;
use first_kernel_cuda_source::lexer::included;
use first_kernel_rustc::modules_of;

use crate::source;

const MAX_HEADERS: usize = 100;

pub struct File {
    /// What messages call it.
    pub name: String,
    pub text: String,
    path: PathBuf,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = source::read(path).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, text, path: path.into() })
    }

    pub fn is_rust(&self) -> bool {
        source::is_rust(&self.path)
    }

    /// Those that it includes, and those that they include. The compiler reports any that is missing.
    pub fn headers(&self) -> Result<Vec<Header>> {
        let mut headers: Vec<File> = Vec::new();
        let mut unread = self.included_paths();
        while let Some(path) = unread.pop() {
            // The compiler tells headers apart by this part of their names.
            let namesake = headers.iter().find(|known| known.path.file_name() == path.file_name());
            if let Some(known) = namesake {
                if known.path.canonicalize()? == path.canonicalize()? {
                    continue;
                }
                bail!("{} and {} have one name; rename either", known.name, path.display());
            }
            ensure!(
                headers.len() < MAX_HEADERS,
                "{} is over the limit of {MAX_HEADERS} headers",
                self.name
            );
            let header = File::read(&path)?;
            unread.extend(header.included_paths());
            headers.push(header);
        }
        Ok(headers.into_iter().map(|File { name, text, .. }| Header { name, text }).collect())
    }

    fn included_paths(&self) -> Vec<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let mut paths = Vec::new();
        if self.is_rust() {
            let modules = modules_of(&self.text);
            paths.extend(modules.iter().map(|name| folder.join(format!("{name}.rs"))));
        } else {
            for line in self.text.lines().filter(|line| line.contains('"')) {
                paths.extend(included(line).map(|name| folder.join(name)));
            }
        }
        paths.retain(|path| path.is_file());
        paths
    }
}

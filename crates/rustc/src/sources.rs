//! A kernel's file and its modules.

use std::path::Path;

use first_kernel_ptx::attached::attach_source;

use first_kernel_compilation::Error;
use first_kernel_compilation::{Request, normalise};

/// rustc sees the files in a folder of this name, and the first under the name `ROOT`. No path of
/// the reader's gets into the PTX, and these are easy to tell from a library's.
pub const FOLDER: &str = "__reader";
pub const ROOT: &str = "__kernel";

pub struct Sources {
    /// The kernel's own file comes first.
    pub(super) files: Vec<File>,
}

pub struct File {
    /// What messages call it.
    pub name: String,
    /// What rustc calls it.
    pub path: String,
    pub text: String,
}

impl Sources {
    pub fn new(file_name: &str, source: &str, modules: &[(&str, &str)]) -> Result<Self, Error> {
        let mut files = vec![File::new(file_name.into(), ROOT, source)?];
        for (module, text) in modules {
            let is_word = module.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if module.is_empty() || !is_word || *module == ROOT {
                return Err(Error::in_source(format!(
                    "`{module}` is no module's name: for the file ball.rs, give `ball`"
                )));
            }
            let name = Path::new(file_name).with_file_name(format!("{module}.rs"));
            files.push(File::new(name.display().to_string(), module, text)?);
        }
        Ok(Self { files })
    }

    /// The names in a source's `mod name;` lines.
    pub fn modules_of(source: &str) -> Vec<&str> {
        let mut names = Vec::new();
        for line in source.lines() {
            let code = line.split("//").next().unwrap_or_default();
            for item in code.split_inclusive(';').filter_map(|item| item.strip_suffix(';')) {
                if let [.., "mod", name] = Vec::from_iter(item.split_whitespace())[..] {
                    names.push(name);
                }
            }
        }
        names
    }

    pub fn names(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.name.as_str()).collect()
    }

    pub fn attach_to(&self, ptx: &str) -> String {
        let attach = |ptx: String, file: &File| attach_source(&ptx, &file.name, &file.text);
        self.files.iter().fold(ptx.into(), attach)
    }

    /// How a file in `kernels/ptx` ends, if it was made from exactly these.
    pub fn shipped_ending(&self) -> String {
        self.files.iter().map(|file| attach_source("", &file.path, &file.text)).collect()
    }

    pub fn shipped(&self) -> Option<String> {
        let ending = self.shipped_ending();
        let mut all = first_kernel_embedded_files::PTX.iter();
        all.find_map(|(_, file)| Some(file.replace('\r', "").strip_suffix(&ending)?.into()))
    }

    /// rustc's messages, with the reader's names for the files.
    pub(super) fn rename_in(&self, log: &str) -> String {
        let mut log = log.replace(&format!("{FOLDER}\\"), &format!("{FOLDER}/"));
        for file in &self.files {
            log = log.replace(&file.path, &file.name);
        }
        log.replace(&format!("{FOLDER}/"), "")
    }
}

impl File {
    fn new(name: String, stem: &str, text: &str) -> Result<Self, Error> {
        Request::new(&name, text).check()?;
        Ok(Self { text: normalise(text), path: format!("{FOLDER}/{stem}.rs"), name })
    }
}

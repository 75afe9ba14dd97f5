//! A kernel's file and its modules, which are a request's headers.

use std::path::Path;

use first_kernel_compilation::Request;
use first_kernel_ptx::attached::attach_source;

use crate::finish::name_files;

/// rustc sees the files in a folder of this name, and the first under the name `ROOT`. No path of
/// the reader's gets into the PTX, and these are easy to tell from a library's.
pub const FOLDER: &str = "__reader";
const ROOT: &str = "__kernel.rs";

pub struct File<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// What rustc calls it.
    pub path: String,
    pub text: &'a str,
}

/// The kernel's own file comes first.
pub fn files<'a>(request: &Request<'a>) -> Vec<File<'a>> {
    let mut files = vec![File {
        name: request.file_name,
        path: format!("{FOLDER}/{ROOT}"),
        text: request.source,
    }];
    for module in request.headers {
        let file_name = Path::new(&module.name).file_name().unwrap_or_default().display();
        files.push(File {
            name: &module.name,
            path: format!("{FOLDER}/{file_name}"),
            text: &module.text,
        });
    }
    files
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

/// How a file in `kernels/ptx` ends, if it was made from exactly these sources.
pub fn shipped_ending(request: &Request) -> String {
    files(request).iter().map(|file| attach_source("", &file.path, file.text)).collect()
}

/// The PTX of one of the book's own kernels.
pub fn shipped(request: &Request) -> Option<String> {
    let ending = shipped_ending(request);
    let mut all = first_kernel_embedded_files::PTX.iter();
    all.find_map(|(_, file)| {
        Some(name_files(file.replace('\r', "").strip_suffix(&ending)?, request))
    })
}

/// rustc's messages, with the reader's names for the files.
pub fn rename_in(log: &str, files: &[File]) -> String {
    let mut log = log.replace(&format!("{FOLDER}\\"), &format!("{FOLDER}/"));
    for file in files {
        log = log.replace(&file.path, file.name);
    }
    log.replace(&format!("{FOLDER}/"), "")
}

//! clang on the reader's machine. Zig's makers publish it as a part of their Python package.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use first_kernel_compilation::{Compiled, Error, Request};
use first_kernel_tools::{ZIG, cache, setting};
use serde_json::json;

use crate::{Answer, Job, Step, compile};

const VARIABLE: &str = "FIRST_KERNEL_CLANG";
const LIBRARIES: &str = "ziglang/lib";
const HOW_TO_INSTALL: &str = "install it with `cargo xtask setup clang` in the book's folder, or \
    `first-kernel setup clang` anywhere";

#[derive(Clone)]
pub struct Clang {
    /// The program `zig`.
    pub file: PathBuf,
}

impl Clang {
    /// The one that `FIRST_KERNEL_CLANG` names, or else the pinned one.
    pub fn find() -> Result<Self, Error> {
        let pinned = || ZIG.folder().ok().map(|folder| program_in(&folder));
        match setting(VARIABLE).map(PathBuf::from).or_else(pinned) {
            Some(file) if file.is_file() => {
                Ok(Self { file: std::path::absolute(&file).unwrap_or(file) })
            }
            _ => {
                Err(Error::NotInstalled(format!("clang is not installed\nhelp: {HOW_TO_INSTALL}")))
            }
        }
    }

    /// The same, but it installs the pinned one if that is wanted and missing.
    pub fn find_or_install() -> Result<Self, Error> {
        if setting(VARIABLE).is_none() {
            let failed =
                |error| Error::NotInstalled(format!("clang could not be installed: {error:#}"));
            Self::set_up().map_err(failed)?;
        }
        Self::find()
    }

    /// What `setup clang` does. Half of the package is for other systems.
    pub fn set_up() -> anyhow::Result<PathBuf> {
        let is_complete =
            |folder: &Path| program_in(folder).is_file() && folder.join(LIBRARIES).is_dir();
        let folder = cache::install(&ZIG.folder_name(), is_complete, |folder| {
            eprintln!("This package holds clang. The download is 100 MB.");
            ZIG.unpack_wheel(folder)?;
            Ok(remove_other_systems(&folder.join(LIBRARIES))?)
        })?;
        Ok(program_in(&folder))
    }

    pub fn compile(&self, request: &Request) -> Result<Compiled, Error> {
        let mut answers = Vec::new();
        loop {
            match compile(request, &answers)? {
                Step::Run(job) => answers.push(self.run(&job)?),
                Step::Done(compiled) => return Ok(compiled),
            }
        }
    }

    pub fn run(&self, job: &Job) -> Result<Answer, Error> {
        let no_folder = |error| Error::Broken(format!("cannot write a temporary file: {error}"));
        let folder = tempfile::tempdir().map_err(no_folder)?;
        let overlay = write_files(job, folder.path()).map_err(no_folder)?;
        let mut clang = Command::new(&self.file);
        self.answer(
            clang.args(&job.arguments).arg("-ivfsoverlay").arg(overlay).current_dir(&folder),
        )
    }

    pub(crate) fn answer(&self, clang: &mut Command) -> Result<Answer, Error> {
        let output = clang.output().map_err(|error| {
            Error::Broken(format!(
                "{} cannot be run: {error}\nhelp: delete it or unset {VARIABLE}, then {HOW_TO_INSTALL}",
                self.file.display()
            ))
        })?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Ok(match output.status.code() {
            Some(0) => Answer { ir: text(&output.stdout), log: text(&output.stderr) },
            Some(1) => Answer { ir: String::new(), log: text(&output.stderr) },
            _ => Answer {
                ir: String::new(),
                log: format!("error: clang stopped: {}", output.status),
            },
        })
    }
}

fn remove_other_systems(libraries: &Path) -> io::Result<()> {
    use std::env::consts::{ARCH, OS};
    let family = ARCH.trim_end_matches("_64");
    let is_ours = |name: &str| match OS {
        "windows" => name == "any-windows-any",
        "macos" => name == "any-darwin-any",
        _ => {
            ["any-linux-any", "generic-glibc"].contains(&name)
                || name.starts_with(family) && name.contains("-linux-") && !name.contains("musl")
        }
    };
    for entry in fs::read_dir(libraries.join("libc/include"))? {
        let entry = entry?;
        if !is_ours(&entry.file_name().to_string_lossy()) {
            fs::remove_dir_all(entry.path())?;
        }
    }
    let unused = ["compiler", "libtsan", "libc/wasi"].into_iter();
    unused
        .chain((OS != "windows").then_some("libc/mingw"))
        .try_for_each(|name| fs::remove_dir_all(libraries.join(name)))
}

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("ziglang/zig{}", std::env::consts::EXE_SUFFIX))
}

/// Returns an overlay, through which clang sees the job's files and no others, as in the page.
fn write_files(job: &Job, folder: &Path) -> io::Result<PathBuf> {
    // clang crashes if it cannot see its current folder. Only Unix resolves the links in that.
    let current = if cfg!(unix) { folder.canonicalize()? } else { folder.into() };
    let name = current.to_string_lossy();
    let mut roots = vec![json!({ "type": "directory", "name": name, "contents": [] })];
    for (number, (path, text)) in job.files.iter().enumerate() {
        let file = folder.join(number.to_string());
        fs::write(&file, text)?;
        let contents = file.to_string_lossy();
        roots.push(json!({ "type": "file", "name": path, "external-contents": contents }));
    }
    let overlay = json!({
        "version": 0,
        "case-sensitive": true,
        "fallthrough": false,
        "use-external-names": false,
        "roots": roots,
    });
    let file = folder.join("overlay.json");
    fs::write(&file, overlay.to_string())?;
    Ok(file)
}

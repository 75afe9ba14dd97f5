//! The form of `exec` that compiles a whole CUDA C++ program first.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use first_kernel_clang::{Clang, Program, Runtime};
use first_kernel_compilation::Error;
use first_kernel_words::visible;

const ENDINGS: [&str; 5] = ["cu", "cpp", "cc", "cxx", "c"];

#[derive(Parser)]
#[command(no_binary_name = true, bin_name = "first-kernel exec")]
pub struct Options {
    /// The program's .cu files, and any in C or C++
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    folders: Vec<String>,
    /// Define a macro, as NAME or NAME=VALUE
    #[arg(short = 'D', value_name = "NAME")]
    macros: Vec<String>,
    /// Count what each line of each kernel costs, and say what to change
    #[arg(long)]
    pub profile: bool,
    /// The program's own arguments
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

impl Options {
    /// `None` if the words are a command.
    pub fn in_words(words: &[OsString]) -> Option<Self> {
        let is_a_flag = words[0].as_encoded_bytes().starts_with(b"-");
        (is_a_flag || is_source(words[0].as_ref())).then(|| Self::parse_from(words))
    }

    /// `None` if the program has a mistake, which has been shown.
    pub fn compile(&self, folder: &Path) -> Result<Option<Command>> {
        for file in &self.files {
            let name = file.display();
            ensure!(
                is_source(file),
                "{name} is no source file\nhelp: put the program's own arguments after `--`"
            );
            let metadata =
                std::fs::metadata(file).with_context(|| format!("cannot read {name}"))?;
            ensure!(metadata.is_file(), "cannot read {name}: it is not a file");
        }
        let folders = self.folders.iter().map(|folder| format!("-I{folder}"));
        let flags =
            Vec::from_iter(folders.chain(self.macros.iter().map(|name| format!("-D{name}"))));
        let runtime = Runtime::set_up(Clang::find_or_install()?)?;
        match runtime.compile(&Program { files: &self.files, flags: &flags, folder }) {
            Ok((executable, notes)) => {
                notes.iter().for_each(|note| eprintln!("note: {note}"));
                let mut command = Command::new(executable);
                command.args(&self.arguments);
                Ok(Some(command))
            }
            Err(Error::Source { report, .. }) => {
                eprintln!("{}", visible(&report));
                Ok(None)
            }
            Err(Error::NotAvailable { feature, .. }) => {
                bail!(
                    "not simulated: {feature}\nhelp: this is a limit of the simulator. nvcc can build the program for a GPU"
                )
            }
            Err(error) => Err(error.into()),
        }
    }
}

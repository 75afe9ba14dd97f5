//! What a compiler is asked to compile.

use first_kernel_ptx::attached::attach_source;

use crate::{Error, MAX_SOURCE_BYTES, Version};

/// The compute capability that PTX is made for, unless the card is older.
pub const DEFAULT_TARGET: Version = Version(7, 5);

/// One of the reader's C++ headers or Rust modules.
#[derive(Clone, Debug)]
pub struct Header {
    /// As an `#include` or a `mod` spells it.
    pub name: String,
    pub text: String,
}

/// Who asks. Help names the means that this caller has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// A Rust program, through `compile` or `Compiler`.
    Program,
    /// A file's launch lines.
    LaunchLine,
    /// A whole CUDA C++ program.
    Cpp,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// What messages call the source.
    pub file_name: &'a str,
    /// It has been through [`normalise`](crate::normalise), and so has each header.
    pub source: &'a str,
    pub headers: &'a [Header],
    /// Kernels to make from templates, such as `scale<3>`.
    pub instances: &'a [String],
    pub target: Version,
    /// The target may rise to this one, for a source that needs it.
    pub highest_target: Version,
    /// Without it, this is the checking build: clang checks for undefined behaviour, and rustc for
    /// overflow. NVRTC only leaves the code unoptimised.
    pub optimise: bool,
    /// Further options, in the compiler's own spelling.
    pub options: &'a [String],
    pub caller: Caller,
}

/// The source, or one of the reader's headers.
pub struct File<'a> {
    pub name: &'a str,
    /// What the compiler's log and the PTX call it. An absolute ASCII name gives the same PTX in every folder.
    pub path: String,
    pub text: &'a str,
}

impl<'a> Request<'a> {
    /// An optimised build of one file, for the simulator.
    pub fn new(file_name: &'a str, source: &'a str) -> Self {
        Self {
            file_name,
            source,
            headers: &[],
            instances: &[],
            target: DEFAULT_TARGET,
            highest_target: Version(8, 0),
            optimise: true,
            options: &[],
            caller: Caller::Program,
        }
    }

    /// Refuses text that no compiler can take.
    pub fn check(&self) -> Result<(), Error> {
        for File { name, text, .. } in self.files() {
            if text.len() > MAX_SOURCE_BYTES {
                return Err(Error::in_source(format!(
                    "{name} is over the limit of {MAX_SOURCE_BYTES} bytes for a kernel's source"
                )));
            }
            if text.contains('\0') {
                return Err(Error::in_source(format!("{name} {}", crate::text::HOLDS_NULS)));
            }
        }
        let names = self.headers.iter().map(|header| &header.name);
        let mut words = names.chain(self.options).chain(self.instances);
        if self.file_name.contains('\0') || words.any(|word| word.contains('\0')) {
            return Err(Error::in_source(
                "a file's name, an option, a define or an instance holds a NUL character",
            ));
        }
        Ok(())
    }

    /// The PTX with every file attached, so that findings can quote their lines.
    pub fn with_sources(&self, ptx: &str) -> String {
        let attach =
            |ptx: String, file: &File| attach_source(&ptx, &file.name_in_findings(), file.text);
        self.files().iter().fold(ptx.into(), attach)
    }

    /// The source, then each header. No two paths are the same.
    pub fn files(&self) -> Vec<File<'a>> {
        let path = format!("/kernels/{}", plain_name(self.file_name, "."));
        let mut files = vec![File { name: self.file_name, path, text: self.source }];
        for header in self.headers {
            let mut path = format!("/kernels/{}", plain_name(&header.name, ".-+"));
            if files.iter().any(|file| essence(&file.path) == essence(&path)) {
                path += &format!(".{}", files.len());
            }
            files.push(File { name: &header.name, path, text: &header.text });
        }
        files
    }
}

impl File<'_> {
    /// What findings call it: its own name, with the number that tells it from a namesake.
    fn name_in_findings(&self) -> String {
        let number = essence(&self.path).split_off(essence(self.name).len());
        format!("{}{number}", self.name)
    }
}

/// All that the simulator compares of two paths.
fn essence(path: &str) -> String {
    last_part(path).replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "")
}

/// A file's name without its folders.
pub fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn plain_name(path: &str, punctuation: &str) -> String {
    last_part(path).replace(|c: char| !c.is_ascii_alphanumeric() && !punctuation.contains(c), "_")
}

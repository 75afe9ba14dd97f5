//! The compiler in the page. clang, as WebAssembly, turns CUDA C++ into LLVM IR; this crate says
//! what to ask of it, and turns its answer into PTX for the simulator.
//!
//! [`clang_job`] gives a [`Job`], `web/live/clang.js` runs it, and [`to_ptx`] takes the result.

#![forbid(unsafe_code)]

mod error;

pub use error::{Diagnostic, Error};

/// What to compile.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// What messages and findings call the source.
    pub file_name: &'a str,
    /// CUDA C++, with plain line ends and no byte order mark.
    pub source: &'a str,
    /// The reader's own headers: each one's name, as an `#include` spells it, and its text.
    pub headers: &'a [(String, String)],
    /// Kernels to make from templates, such as `scale<3>`.
    pub instances: &'a [String],
    /// Without it, every access in the source is made, as with NVRTC's `-G`.
    pub optimise: bool,
}

/// One run of clang.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// Its command line. It writes the IR to standard output.
    pub arguments: Vec<String>,
    /// The path and the text of each file that it may read.
    pub files: Vec<(String, String)>,
}

/// A source that compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiled {
    /// PTX with line numbers, and with the source and headers attached.
    pub ptx: String,
    /// Each instance that was asked for, and the name to load it by.
    pub instances: Vec<(String, String)>,
    /// clang's warnings, and one for host code that was left out.
    pub warnings: Vec<Diagnostic>,
}

/// What to ask of clang.
pub fn clang_job(request: &Request) -> Job {
    Job { arguments: Vec::new(), files: vec![(request.file_name.into(), request.source.into())] }
}

/// Translates what clang wrote for the request's job: `ir` to standard output, and `log` to
/// standard error.
///
/// # Errors
/// If the source does not compile, if it needs what the page lacks, or if the IR is damaged.
pub fn to_ptx(_request: &Request, ir: &str, log: &str) -> Result<Compiled, Error> {
    Err(if ir.is_empty() { Error::damaged(log) } else { Error::not_available("a kernel") })
}

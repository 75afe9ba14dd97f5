//! The compiler in the page. clang, as WebAssembly, turns CUDA C++ into LLVM IR; this crate says
//! what to ask of it, and turns its answer into PTX for the simulator.
//!
//! [`compile`] asks for one [`Job`] after another, and `web/live/clang.js` runs each.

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

/// What clang wrote for a [`Job`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// Its standard output, or nothing if it failed.
    pub ir: String,
    /// Its standard error.
    pub log: String,
}

/// How far a compilation has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Run this, and ask again with its answer added.
    Run(Job),
    /// It is finished.
    Done(Compiled),
}

/// Compiles as far as it can with the answers to the jobs that it has asked for, in order.
///
/// # Errors
/// If the source does not compile, if it needs what the page lacks, or if the IR is damaged.
pub fn compile(_request: &Request, answers: &[Answer]) -> Result<Step, Error> {
    Err(if answers.is_empty() { Error::not_available("a kernel") } else { Error::damaged("") })
}

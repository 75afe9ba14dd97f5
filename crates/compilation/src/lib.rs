//! What NVRTC, clang and rustc all take and give: a [`Request`], and [`Compiled`] or an [`Error`].

#![forbid(unsafe_code)]

mod error;
mod request;
mod text;
mod version;

pub use error::{Diagnostic, Error, Severity, uses};
pub use request::{Caller, DEFAULT_TARGET, File, Header, Request, last_part};
pub use text::{HOLDS_NULS, MAX_SOURCE_BYTES, normalise, source_text};
pub use version::Version;

/// A source that compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compiled {
    /// It has line numbers. [`Request::with_sources`] adds the text that they refer to.
    pub ptx: String,
    /// Each instance that was asked for, and the name to load it by.
    pub instances: Vec<(String, String)>,
    pub warnings: Vec<Diagnostic>,
}

impl Compiled {
    /// Writes the warnings to standard error.
    pub fn print_warnings(&self) {
        if !self.warnings.is_empty() {
            eprintln!("{}", Diagnostic::join(&self.warnings));
        }
    }
}

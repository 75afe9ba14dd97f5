//! Why a source gave no PTX.

use std::fmt;

/// Where clang finds the source. Nothing else lies there.
pub const SOURCE_FOLDER: &str = "/source/";

/// One of clang's errors or warnings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A warning is no error.
    pub is_error: bool,
    /// The line of the reader's source that it is about, or that led to it.
    pub line: Option<u32>,
    /// The column of that line, from 1.
    pub column: Option<u32>,
    /// What is wrong, in one line.
    pub message: String,
    /// All that clang said of it, with the quoted line and any notes.
    pub text: String,
}

/// Why a source gave no PTX.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The source does not compile. At least one of these is an error.
    Source(Vec<Diagnostic>),
    /// The source may be right, but only NVIDIA's compiler can tell.
    NotAvailable {
        /// What it uses, such as "the header `cub/cub.cuh`".
        feature: String,
        /// The line of the reader's source that uses it.
        line: Option<u32>,
    },
    /// clang's output is not the LLVM IR that it writes. The source is not at fault.
    Damaged(String),
}

impl Error {
    pub(crate) fn not_available(feature: impl Into<String>) -> Self {
        Self::NotAvailable { feature: feature.into(), line: None }
    }

    pub(crate) fn damaged(reason: impl Into<String>) -> Self {
        Self::Damaged(reason.into())
    }

    /// Gives it the line of a place, which is a path and a line, if that is in the source itself.
    pub(crate) fn at(self, place: Option<(&str, u32)>) -> Self {
        match (self, place) {
            (Self::NotAvailable { feature, line: None }, Some((path, line)))
                if path.starts_with(SOURCE_FOLDER) =>
            {
                Self::NotAvailable { feature, line: Some(line) }
            }
            (error, _) => error,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(diagnostics) => {
                diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{}", diagnostic.text))
            }
            Self::NotAvailable { feature, line: Some(line) } => {
                write!(f, "line {line} uses {feature}, which is not available in the page")
            }
            Self::NotAvailable { feature, line: None } => {
                write!(f, "the source uses {feature}, which is not available in the page")
            }
            Self::Damaged(reason) => write!(f, "the compiler's output is damaged: {reason}"),
        }
    }
}

impl std::error::Error for Error {}

//! Why a module cannot be loaded or a launch cannot start.

use std::fmt;

/// A problem found before any thread runs. What threads do wrong is a `Finding`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The text is not PTX.
    InvalidPtx {
        /// The line of the PTX text, from 1.
        line: u32,
        /// What is wrong there.
        reason: String,
    },
    /// The kernel declares more shared, local or constant memory than any card allows.
    TooLarge(String),
    /// The module has no kernel of this name.
    NoSuchKernel {
        /// The name asked for.
        name: String,
        /// The kernels that the module has, C++ names demangled.
        available: Vec<String>,
    },
    /// The source defines this kernel, but the compiler did not put it in the module.
    KernelLeftOut {
        /// The name asked for.
        name: String,
        /// Why, and what to do.
        reason: String,
    },
    /// The grid, the block or the shared memory is past a limit of CUDA's.
    InvalidLaunch(String),
    /// The arguments do not fit the kernel's parameters.
    InvalidArguments(String),
    /// The simulated card's memory is used up.
    OutOfMemory {
        /// The size of the allocation that failed.
        bytes: usize,
    },
    /// A GPU could do this, but the simulator cannot.
    NotSimulated(String),
}

impl Error {
    pub(crate) fn ptx(line: u32, reason: impl Into<String>) -> Self {
        Self::InvalidPtx { line, reason: reason.into() }
    }
}

impl From<crate::ptx::Error> for Error {
    fn from(error: crate::ptx::Error) -> Self {
        Self::InvalidPtx { line: error.line, reason: error.reason }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge(reason) => write!(f, "{reason}"),
            Self::InvalidPtx { line, reason } => write!(f, "invalid PTX at line {line}: {reason}"),
            Self::NoSuchKernel { name, available } => {
                write!(f, "there is no kernel named `{name}`; the module has ")?;
                if available.is_empty() {
                    return write!(f, "none (a kernel is marked `__global__`)");
                }
                write!(f, "`{}`", available.join("`, `"))?;
                if available.iter().any(|kernel| kernel.contains('(')) {
                    write!(f, "\nhelp: C++ renames a kernel unless it is declared `extern \"C\"`")?;
                }
                Ok(())
            }
            Self::KernelLeftOut { name, reason } => {
                write!(f, "there is no kernel named `{name}` in the module: {reason}")
            }
            Self::InvalidLaunch(reason) => write!(f, "invalid launch: {reason}"),
            Self::InvalidArguments(reason) => write!(f, "wrong arguments: {reason}"),
            Self::OutOfMemory { bytes } => write!(
                f,
                "no room for {bytes} more bytes: the simulated card holds {} bytes (2 GiB)",
                crate::card::MEMORY
            ),
            Self::NotSimulated(what) => write!(f, "not simulated: {what}"),
        }
    }
}

impl std::error::Error for Error {}

//! The crate's error.

use std::fmt;

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;

/// What went wrong, and where possible how to fix it. `Debug` prints the same text as `Display`.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The device that was asked for cannot be used.
    Device(String),
    /// A compiler is needed and cannot be used.
    Compiler(String),
    /// The kernel's source does not compile, or cannot be read. This holds the compiler's log.
    Source(String),
    /// A launch was refused: its kernel, arguments or shape are wrong.
    Launch(String),
    /// The driver returned an error.
    Driver(DriverError),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Device(text) | Self::Compiler(text) | Self::Source(text) | Self::Launch(text) => {
                f.write_str(text)
            }
            // Only the code: formatting a `DriverError` calls the driver, and panics if there is none.
            Self::Driver(DriverError(code)) => {
                write!(f, "the CUDA driver returned {code:?}")?;
                advice(*code).map_or(Ok(()), |advice| write!(f, "\nhelp: {advice}"))
            }
        }
    }
}

fn advice(code: CUresult) -> Option<&'static str> {
    use CUresult::*;
    Some(match code {
        CUDA_ERROR_LAUNCH_TIMEOUT => {
            "a kernel ran too long. A GPU that drives a display has a watchdog, which stops a kernel after a few \
             seconds: split the work into shorter launches. Then restart the program or the notebook's kernel"
        }
        CUDA_ERROR_ILLEGAL_ADDRESS
        | CUDA_ERROR_MISALIGNED_ADDRESS
        | CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUDA_ERROR_ASSERT
        | CUDA_ERROR_LAUNCH_FAILED => {
            "a kernel faulted, and every later call will fail the same way: restart the program or the notebook's kernel"
        }
        CUDA_ERROR_OUT_OF_MEMORY => {
            "use a smaller size. Pinned host memory can run out too, and is capped under WSL"
        }
        CUDA_ERROR_UNSUPPORTED_PTX_VERSION => {
            "the PTX is newer than the driver: run `first-kernel doctor`"
        }
        _ => return None,
    })
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}

impl From<first_kernel_compilation::Error> for Error {
    fn from(error: first_kernel_compilation::Error) -> Self {
        match error {
            first_kernel_compilation::Error::Source { report, .. } => Self::Source(report),
            other => Self::Compiler(other.to_string()),
        }
    }
}

impl From<first_kernel_sim::Error> for Error {
    fn from(error: first_kernel_sim::Error) -> Self {
        Self::Launch(error.to_string())
    }
}

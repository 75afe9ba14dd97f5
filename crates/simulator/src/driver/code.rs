//! The driver's error codes.

use std::ffi::{CStr, c_char};

use super::pointers::Out;
use super::{Device, Status, not_simulated, refuse};
use crate::{Error, FindingKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u32);

macro_rules! codes {
    ($($name:ident = $number:literal, $text:literal;)*) => {

        impl Code {
            $(pub const $name: Self = Self($number);)*
        }
        const DESCRIPTIONS: &[(u32, &str, &CStr)] =
            &[(0, "CUDA_SUCCESS\0", c"no error"), $((Code::$name.0, concat!("CUDA_ERROR_", stringify!($name), "\0"), $text)),*];
    };
}

codes! {
    INVALID_VALUE = 1, c"invalid argument";
    OUT_OF_MEMORY = 2, c"out of memory";
    NOT_INITIALIZED = 3, c"initialization error";
    INVALID_DEVICE = 101, c"invalid device ordinal";
    INVALID_IMAGE = 200, c"device kernel image is invalid";
    INVALID_CONTEXT = 201, c"invalid device context";
    UNSUPPORTED_LIMIT = 215, c"limit is not supported on this architecture";
    INVALID_PTX = 218, c"a PTX JIT compilation failed";
    FILE_NOT_FOUND = 301, c"file not found";
    INVALID_HANDLE = 400, c"invalid resource handle";
    ILLEGAL_STATE = 401, c"the operation cannot be performed in the present state";
    NOT_FOUND = 500, c"named symbol not found";
    NOT_READY = 600, c"device not ready";
    ILLEGAL_ADDRESS = 700, c"an illegal memory access was encountered";
    LAUNCH_TIMEOUT = 702, c"the launch timed out and was terminated";
    ASSERT = 710, c"device-side assert triggered";
    MISALIGNED_ADDRESS = 716, c"misaligned address";
    LAUNCH_FAILED = 719, c"unspecified launch failure";
    NOT_PERMITTED = 800, c"operation not permitted";
    NOT_SUPPORTED = 801, c"operation not supported";
    STREAM_CAPTURE_UNSUPPORTED = 900, c"operation not permitted when stream is capturing";
    STREAM_CAPTURE_INVALIDATED = 901, c"operation failed due to a previous error during capture";
    STREAM_CAPTURE_MERGE = 902, c"operation would result in a merge of separate capture sequences";
    STREAM_CAPTURE_UNMATCHED = 903, c"capture was not ended in the same stream as it began";
    STREAM_CAPTURE_UNJOINED = 904, c"capturing stream has unjoined work";
    STREAM_CAPTURE_ISOLATION = 905, c"dependency created on uncaptured work in another stream";
    CAPTURED_EVENT = 907, c"operation not permitted on an event last recorded in a capturing stream";
    UNKNOWN = 999, c"unknown error";
}

impl From<FindingKind> for Code {
    fn from(kind: FindingKind) -> Self {
        use FindingKind::*;
        match kind {
            OutOfBounds | UseAfterFree | InvalidPointer | StackOverflow => Self::ILLEGAL_ADDRESS,
            Misaligned => Self::MISALIGNED_ADDRESS,
            EndlessLoop => Self::LAUNCH_TIMEOUT,
            AssertionFailed => Self::ASSERT,
            NotSimulated => Self::NOT_SUPPORTED,
            UnwrittenRead | UnsetValue | DivisionByZero | Race | AliasedShared
            | BarrierMismatch | Trap | IntegerOverflow | InvalidShift | MissingReturn => {
                Self::LAUNCH_FAILED
            }
            // These are warnings, which no call returns.
            BenignRace | SkippedBarrier | NotANumber | Overflow | PrintFormat
            | UnfilledConstant => Self::UNKNOWN,
        }
    }
}

/// Prints the reason, which a code cannot carry.
pub fn explain(error: Error) -> Code {
    let code = match &error {
        Error::NotSimulated(what) => return not_simulated(what),
        Error::InvalidPtx { .. } | Error::TooLarge(_) => Code::INVALID_PTX,
        Error::NoSuchKernel { .. } | Error::KernelLeftOut { .. } => Code::NOT_FOUND,
        Error::InvalidLaunch(_) | Error::InvalidArguments(_) => Code::INVALID_VALUE,
        Error::OutOfMemory { .. } => Code::OUT_OF_MEMORY,
    };
    refuse(code, error)
}

impl Device {
    pub fn error_name(&mut self, code: u32, name: Out<*const c_char>) -> Status {
        name.set(describe(code)?.1.as_ptr().cast())
    }

    pub fn error_string(&mut self, code: u32, text: Out<*const c_char>) -> Status {
        text.set(describe(code)?.2.as_ptr())
    }
}

fn describe(code: u32) -> Status<&'static (u32, &'static str, &'static CStr)> {
    DESCRIPTIONS.iter().find(|entry| entry.0 == code).ok_or(Code::INVALID_VALUE)
}

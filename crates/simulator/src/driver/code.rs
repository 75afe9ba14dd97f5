//! The driver's error codes.

use super::pointers::Out;
use super::{Device, Status, not_simulated, process, refuse, runtime};
use crate::{Error, FindingKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u32);

macro_rules! codes {
    ($($name:ident = $number:literal, $text:literal;)*) => {

        impl Code {
            $(pub const $name: Self = Self($number);)*
        }
        const DESCRIPTIONS: &[(u32, &str, &str)] =
            &[(0, "CUDA_SUCCESS", "no error"), $((Code::$name.0, concat!("CUDA_ERROR_", stringify!($name)), $text)),*];
    };
}

codes! {
    INVALID_VALUE = 1, "invalid argument";
    OUT_OF_MEMORY = 2, "out of memory";
    NOT_INITIALIZED = 3, "initialization error";
    INVALID_DEVICE = 101, "invalid device ordinal";
    INVALID_IMAGE = 200, "device kernel image is invalid";
    INVALID_CONTEXT = 201, "invalid device context";
    UNSUPPORTED_LIMIT = 215, "limit is not supported on this architecture";
    INVALID_PTX = 218, "a PTX JIT compilation failed";
    FILE_NOT_FOUND = 301, "file not found";
    INVALID_HANDLE = 400, "invalid resource handle";
    ILLEGAL_STATE = 401, "the operation cannot be performed in the present state";
    NOT_FOUND = 500, "named symbol not found";
    NOT_READY = 600, "device not ready";
    ILLEGAL_ADDRESS = 700, "an illegal memory access was encountered";
    LAUNCH_TIMEOUT = 702, "the launch timed out and was terminated";
    ASSERT = 710, "device-side assert triggered";
    HOST_MEMORY_ALREADY_REGISTERED = 712, "part or all of the requested memory range is already mapped";
    MISALIGNED_ADDRESS = 716, "misaligned address";
    LAUNCH_FAILED = 719, "unspecified launch failure";
    NOT_PERMITTED = 800, "operation not permitted";
    NOT_SUPPORTED = 801, "operation not supported";
    STREAM_CAPTURE_UNSUPPORTED = 900, "operation not permitted when stream is capturing";
    STREAM_CAPTURE_INVALIDATED = 901, "operation failed due to a previous error during capture";
    STREAM_CAPTURE_MERGE = 902, "operation would result in a merge of separate capture sequences";
    STREAM_CAPTURE_UNMATCHED = 903, "capture was not ended in the same stream as it began";
    STREAM_CAPTURE_UNJOINED = 904, "capturing stream has unjoined work";
    STREAM_CAPTURE_ISOLATION = 905, "dependency created on uncaptured work in another stream";
    CAPTURED_EVENT = 907, "operation not permitted on an event last recorded in a capturing stream";
    UNKNOWN = 999, "unknown error";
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
            | BarrierMismatch | Trap | IntegerOverflow | InvalidShift | MissingReturn
            | HostCall | WrongValue => Self::LAUNCH_FAILED,
            // These are warnings, which no call returns.
            BenignRace | SkippedBarrier | NotANumber | Overflow | PrintFormat
            | UnfilledConstant => Self::UNKNOWN,
        }
    }
}

/// Prints the reason, which a code cannot carry.
pub fn explain(error: Error) -> Code {
    let code = match &error {
        Error::OutOfMemory { bytes } if runtime::is_on() => return runtime::refuse_memory(*bytes),
        Error::NotSimulated(what) => return not_simulated(what),
        Error::InvalidPtx { .. } | Error::TooLarge(_) => Code::INVALID_PTX,
        Error::NoSuchKernel { .. } | Error::KernelLeftOut { .. } => Code::NOT_FOUND,
        Error::InvalidLaunch(_) | Error::InvalidArguments(_) => Code::INVALID_VALUE,
        Error::OutOfMemory { .. } => Code::OUT_OF_MEMORY,
    };
    refuse(code, error)
}

impl Device {
    pub fn error_name(&mut self, code: u32, name: Out<u64>) -> Status {
        name.set(process::keep(describe(code)?.1).ok_or(Code::OUT_OF_MEMORY)?)
    }

    pub fn error_string(&mut self, code: u32, text: Out<u64>) -> Status {
        text.set(process::keep(describe(code)?.2).ok_or(Code::OUT_OF_MEMORY)?)
    }
}

fn describe(code: u32) -> Status<&'static (u32, &'static str, &'static str)> {
    DESCRIPTIONS.iter().find(|entry| entry.0 == code).ok_or(Code::INVALID_VALUE)
}

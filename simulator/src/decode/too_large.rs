//! Arrays that no card has room for.

use crate::program::Shared;
use crate::{Error, card};

pub fn shared(line: u32, kernel: &str, bytes: usize, largest: &Shared) -> Error {
    let what = format!("`{kernel}` declares {bytes} bytes of shared");
    let advice = format!(
        "note: `{}` takes {} of them\n\
         help: use a smaller tile, and let each block work through its data one tile at a time",
        largest.name, largest.bytes
    );
    Error::too_large(line, &what, card::SHARED_PER_BLOCK, &advice)
}

pub fn local(line: u32, function: &str, bytes: usize) -> Error {
    let what = format!("`{function}` declares {bytes} bytes of local");
    let advice = "help: every thread has its own copy of a function's arrays: pass a large one in as a buffer";
    Error::too_large(line, &what, card::LOCAL_PER_THREAD, advice)
}

pub fn constant(line: u32, variable: &str, bytes: usize) -> Error {
    let what = format!("`{variable}` takes {bytes} bytes of constant");
    let advice = "help: pass so large a table in as a buffer";
    Error::too_large(line, &what, card::CONSTANT_MEMORY, advice)
}

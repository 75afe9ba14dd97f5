//! Arrays that no card has room for.

use crate::program::Shared;
use crate::{Error, card};

pub fn shared(kernel: &str, bytes: usize, largest: &Shared) -> Error {
    Error::TooLarge(format!(
        "`{kernel}` declares {bytes} bytes of shared memory; the limit is {}\n\
         note: `{}` takes {} of them\n\
         help: use a smaller tile, and let each block work through its data one tile at a time",
        card::SHARED_PER_BLOCK,
        largest.name,
        largest.bytes
    ))
}

pub fn local(function: &str, bytes: usize) -> Error {
    Error::TooLarge(format!(
        "`{function}` declares {bytes} bytes of local memory; the limit is {}\n\
         help: every thread has its own copy of a function's arrays: pass a large one in as a buffer",
        card::LOCAL_PER_THREAD
    ))
}

pub fn constant(variable: &str, bytes: usize) -> Error {
    Error::TooLarge(format!(
        "`{variable}` takes {bytes} bytes of constant memory; the limit is {}\n\
         help: pass so large a table in as a buffer",
        card::CONSTANT_MEMORY
    ))
}

//! Reads the simulator's text: PTX, the source that travels in it, C declarations and C++ symbols.
//!
//! None of it runs while a kernel does, so as a crate of its own it is built without optimisation,
//! which shortens a reader's first build.

#![forbid(unsafe_code)]

pub mod card;
pub mod declaration;
mod error;
pub mod names;
pub mod ptx;
pub mod source;

pub use error::Error;

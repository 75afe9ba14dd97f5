//! Rust to PTX, with the reader's own rustc.

mod finish;
mod log;
mod proof;
mod set_up;
mod signatures;
mod sources;
mod toolchain;

pub use log::Log;
pub use set_up::set_up;
pub use sources::{modules_of, shipped, shipped_ending};
pub use toolchain::{Toolchain, fingerprint};

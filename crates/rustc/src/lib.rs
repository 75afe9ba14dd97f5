//! Rust to PTX, with the reader's own rustc.

mod finish;
mod set_up;
mod sources;
mod toolchain;

pub use finish::name_files;
pub use set_up::set_up;
pub use sources::Sources;
pub use toolchain::{Toolchain, fingerprint};

//! What a reader's program calls: [`open`], [`compile`] and the checked launch.
//!
//! Readers reach these through `first_kernel`. The public modules serve the book's own tools.

mod checked;
mod compile;
mod compiler;
pub mod device;
mod environment;
mod error;
pub mod nvrtc;
pub mod rust;
pub mod shipped;
mod source;
mod start;
pub mod tools;
mod version;

pub use checked::{Argument, CheckedKernel, CheckedLaunch};
pub use compile::compile;
pub use compiler::{Compiled, Compiler};
pub use device::is_simulator;
pub use environment::setting;
pub use error::Error;
pub use rust::{compile_rust, compile_rust_with_modules, set_up_rust};
pub use source::{MAX_SOURCE_BYTES, source_text};
pub use start::open;
pub use version::Version;

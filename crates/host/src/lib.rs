//! What a host program calls: [`open`] picks the device, and [`compile`] and its kin pick the
//! compiler and the target for it.
//!
//! Readers reach these through `first_kernel`. The public modules serve the book's own tools.

mod checking_build;
mod compile;
mod compile_rust;
mod compiler;
mod cpp;
pub mod device;
mod error;
pub mod precompiled;
mod start;

pub use checking_build::checking_build;
pub use compile::compile;
pub use compile_rust::{compile_rust, compile_rust_with_modules, set_up_rust};
pub use compiler::{Compiled, Compiler, compile_for_device};
pub use device::is_simulator;
pub use error::Error;
pub use first_kernel_compilation::source_text;
pub use start::open;

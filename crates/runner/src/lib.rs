//! Runs a kernel from the `// launch:` comments in its file, and judges answers to kernel exercises.
//! It uses no disk, environment or driver, so the command and the book's pages share it.

#![forbid(unsafe_code)]

mod advice;
pub mod array;
pub mod buffer;
mod builder;
mod checking;
mod constants;
pub mod debug;
mod description;
mod excerpt;
mod expect;
mod fill;
pub mod image;
pub mod judge;
mod left_out;
pub mod picture;
pub mod plan;
mod prepare;
pub mod profile;
pub mod report;
mod session;
mod signature;
mod simulation;
mod suggestion;
pub mod summary;
mod templates;
pub mod text;
mod value;

pub use builder::Compile;
pub use prepare::run;
pub use session::{Gpu, Settings};

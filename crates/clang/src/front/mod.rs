//! What to ask of clang, and how to take what it says.

pub mod headers;
pub mod jobs;
pub mod log;
mod source;

pub use jobs::{Job, optimiser};
pub use source::{INSTANCE, Source, files};

//! What to ask of clang, and how to take what it says.

mod headers;
mod jobs;
mod log;
mod source;

pub use jobs::{Job, optimiser};
pub use source::{INSTANCE, Source, files};

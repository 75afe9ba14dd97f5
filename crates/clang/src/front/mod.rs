//! What to ask of clang, and how to take what it says.

mod copies;
mod headers;
mod host_code;
mod jobs;
mod log;
mod overruns;
mod shield;
mod source;

pub use jobs::{Job, optimiser};
pub use shield::shield;
pub use source::{INSTANCE, Source, files};

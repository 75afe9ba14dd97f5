//! Chapter 14's round trips for one addition: pinned, overlapped, mapped and staged.
//!
//! The examples `pinned`, `overlap`, `staged` and `report` time them. For a kernel of
//! your own, start from `examples/streams.rs`, which calls cudarc directly.

#![warn(missing_docs)]

mod job;
mod kernel;
mod lane;
mod mapped;
mod pinned;
mod pipeline;
mod staging;

pub use job::{CpuTimes, Job};
pub use kernel::Kernel;
pub use lane::Lane;
pub use mapped::Mapped;
pub use pinned::{Arrays, Pinned};
pub use pipeline::Pipeline;
pub use staging::Staging;

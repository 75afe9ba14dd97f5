//! The chores that every example shares: flags, inputs, and checking results.

mod flags;
mod inputs;
mod memory;
mod output;
pub(crate) mod verify;

pub use first_kernel_views::{commas, counted};
pub use flags::{SizeFlags, TimingFlags, args, block_size, repeats, size};
pub use inputs::{one_thread_each, random};
pub use memory::{available_host_memory, free_device_memory, is_integrated, require_memory};
pub use verify::verify;

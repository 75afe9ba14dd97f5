//! What a CUDA kernel in Rust imports.
//!
//! ```
//! use first_kernel_device::*;
//!
//! #[kernel]
//! fn vector_add(a: &[f32], b: &[f32], mut out: Output<f32>) {
//!     let i = global_idx().x;
//!     if let Some(sum) = out.mine() {
//!         *sum = a[i] + b[i];
//!     }
//! }
//! ```
//!
//! `first_kernel::compile_rust` compiles such a file without the standard library. This crate also
//! builds for the host, so that an editor can check a kernel, but there its functions only panic.

#![no_std]
#![warn(missing_docs)]

mod atomic;
mod cooperation;
mod float;
mod index;
mod output;
#[cfg(target_arch = "nvptx64")]
mod panic;
mod print;
mod ptx;
mod rows;
mod special;

pub use core::sync::atomic::Ordering::Relaxed;
pub use core::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

pub use atomic::AtomicF32;
pub use cooperation::{Word, ballot, shuffle, shuffle_down, shuffle_up, shuffle_xor, sync_threads};
pub use first_kernel_macros::{kernel, print_line};
pub use float::Float;
pub use index::{Xyz, block_dim, block_idx, global_idx, grid_dim, thread_idx};
pub use output::{Output, Output2d};
pub use rows::{OutputRows, Row};
pub use special::FastFloat;

/// What the macros expand to.
#[doc(hidden)]
pub mod __macros {
    pub use first_kernel_macros::next_number;

    pub use crate::output::{input, output, output_2d, value};
    pub use crate::print::{Print, format, print};
    pub use crate::ptx::on_the_host;
    pub use crate::rows::output_rows;
}

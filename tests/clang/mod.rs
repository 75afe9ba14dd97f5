//! clang, held to NVRTC. docs/live-compiler.md says what must agree.
//!
//! ```sh
//! KERNEL=word cargo test --test all -- --ignored clang::  # only the files with this word
//! ```

mod agreement;
mod compiler;
mod damaged;
mod files;
mod kernels;
mod maths;
mod messages;
mod mistakes;

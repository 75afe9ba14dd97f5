//! The page's compiler, held to NVRTC. docs/live-compiler.md says what must agree.
//!
//! ```sh
//! KERNEL=word cargo test -p tests --test clang -- --ignored  # only the files with this word
//! ```

mod agreement;
mod clang;
mod damaged;
mod files;
mod kernels;
mod maths;
mod messages;
mod mistakes;

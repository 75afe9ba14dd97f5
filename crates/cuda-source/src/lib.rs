//! Reads CUDA C++ as far as is possible without a compiler, and supplies the headers that NVRTC and
//! clang lack.

#![forbid(unsafe_code)]

pub mod habits;
pub mod host_code;
pub mod includes;
pub mod items;
pub mod kernels;
pub mod launches;
pub mod lexer;
pub mod listing;
pub mod stand_ins;

//! Kernels in Rust. Those in `shipped` need no compiler, and run on a GPU if there is one.

mod shipped;

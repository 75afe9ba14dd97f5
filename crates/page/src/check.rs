//! The kernels' judge from `first-kernel check`, mounted for the same reason as [`crate::run`].

#[path = "../../../src/check/kernel/mod.rs"]
pub mod kernel;

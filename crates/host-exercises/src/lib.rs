//! The program that `first-kernel check` builds around an answer in host code.

pub mod exercise;
mod judge;
mod rules;
pub mod status;

pub use judge::main as judge_host_code;

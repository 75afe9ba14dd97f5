//! The program that is built around an answer in host code.

pub(crate) mod judge;
mod rules;
pub mod status;

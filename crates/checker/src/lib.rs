//! Judges the exercises: `first-kernel check` and `first-kernel hint`.
//!
//! A kernel is run on the simulator against a catalogue of cases. Host code is built into a small
//! program, whose driver calls are held to the exercise's rules. Nothing writes to a reader's file.

mod answer;
mod checkout;
mod command;
pub mod exercise;
mod host;
mod kernel;
mod manifest;
mod verdict;

pub use command::{Options, hint, run};
pub use host::judge::main as judge_host_code;

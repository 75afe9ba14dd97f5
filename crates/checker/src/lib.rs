//! Judges the exercises: `first-kernel check` and `first-kernel hint`.
//!
//! A kernel is run on the simulator against a catalogue of cases. Host code is built into a small
//! program, whose driver calls are held to the exercise's rules. Nothing writes to a reader's file.

#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "the command uses the rest"))]

#[cfg(not(target_family = "wasm"))]
mod answer;
#[cfg(not(target_family = "wasm"))]
mod checkout;
#[cfg(not(target_family = "wasm"))]
mod command;
#[cfg(not(target_family = "wasm"))]
pub mod exercise;
#[cfg(not(target_family = "wasm"))]
mod host;
mod kernel;
mod manifest;
mod verdict;

#[cfg(not(target_family = "wasm"))]
pub use command::{Options, hint, run};
#[cfg(not(target_family = "wasm"))]
pub use host::judge::main as judge_host_code;

/// What the live book needs, which also builds for WebAssembly.
pub mod page {
    pub use crate::kernel::judge_modules;
    pub use crate::manifest::{Exercise, all as exercises, find as exercise};
    pub use crate::verdict::{Failure, Judgement, Reason};
}

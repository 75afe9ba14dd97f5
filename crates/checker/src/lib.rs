//! What `first-kernel check` shares with the live book, and with the program that it builds around
//! an answer in host code. The command itself is in `src/check/`.

#[cfg(not(target_family = "wasm"))]
pub mod exercise;
#[cfg(not(target_family = "wasm"))]
pub mod host;
pub mod manifest;
pub mod verdict;

#[cfg(not(target_family = "wasm"))]
pub use host::judge::main as judge_host_code;

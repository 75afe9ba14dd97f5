//! The tests that span the crates, as one program. A module's name selects its tests:
//!
//! ```sh
//! cargo test --test all -- --include-ignored conformance::
//! ```
//!
//! They share one process, and so one driver and one NVRTC. A test that faults the device, or must
//! be the first to load a library, calls `common::alone`.

mod book;
mod clang;
mod compile;
mod conformance;
mod contract;
mod debugger;
mod examples;
mod exec;
mod exercises;
mod image;
mod jobs;
mod kernels;
mod lab;
mod library;
mod machine;
mod particles;
mod profile;
mod report;
mod run;
mod rust;
mod starter;
mod tiny_model;
mod workspace;

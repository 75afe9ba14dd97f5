//! The parts of `first-kernel run` that use no driver, disk or environment.
//!
//! They are mounted, and are no crate, because every reader compiles every crate of the library
//! before the first example.

#![allow(dead_code, reason = "the command uses the rest")]

#[path = "../../../src/run/advice.rs"]
pub mod advice;
#[path = "../../../src/run/buffer.rs"]
pub mod buffer;
#[path = "../../../src/run/check.rs"]
pub mod check;
#[path = "../../../src/run/description/mod.rs"]
pub mod description;
#[path = "../../../src/run/example.rs"]
pub mod example;
#[path = "../../../src/run/excerpt.rs"]
pub mod excerpt;
#[path = "../../../src/run/fill.rs"]
pub mod fill;
#[path = "../../../src/run/names.rs"]
pub mod names;
#[path = "../../../src/run/picture.rs"]
pub mod picture;
#[path = "../../../src/run/plan.rs"]
pub mod plan;
#[path = "../../../src/run/prepare.rs"]
pub mod prepare;
#[path = "../../../src/run/profile.rs"]
pub mod profile;
#[path = "../../../src/run/report.rs"]
pub mod report;
#[path = "../../../src/run/signature.rs"]
pub mod signature;
#[path = "../../../src/run/steps.rs"]
pub mod steps;
#[path = "../../../src/run/summary.rs"]
pub mod summary;
#[path = "../../../src/run/templates.rs"]
pub mod templates;
#[path = "../../../src/run/text.rs"]
pub mod text;
#[path = "../../../src/run/value.rs"]
pub mod value;

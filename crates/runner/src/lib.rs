//! Runs a kernel from the `// launch:` comments in its file, and judges answers to kernel exercises.
//! It uses no disk, environment or driver, so the command and the book's pages share it.

#![forbid(unsafe_code)]

pub mod advice;
pub mod buffer;
pub mod check;
pub mod description;
mod example;
mod excerpt;
mod fill;
pub mod judge;
pub mod names;
pub mod picture;
pub mod plan;
pub mod prepare;
pub mod profile;
pub mod report;
pub mod signature;
pub mod steps;
pub mod summary;
mod templates;
pub mod text;
pub mod value;

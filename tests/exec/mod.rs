//! `first-kernel exec`.

mod commands;
mod programs;

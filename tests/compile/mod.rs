//! What people write compiles, and what does not gets help that works.

mod appendix;
mod builder;
mod harness;
mod help;
pub mod pasted;
mod structs;

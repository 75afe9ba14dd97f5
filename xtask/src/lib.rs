//! Set-up, generation and checks for this repository. `cargo xtask --help` lists the tasks.

pub mod bench;
pub mod book;
pub mod book_check;
pub mod command;
pub mod emulated;
pub mod excerpts;
pub mod files;
pub mod first_result;
pub mod generate;
pub mod jupyter;
pub mod live;
pub mod node;
pub mod outputs;
pub mod plots;
pub mod quoted;
pub mod record;
pub mod recordings;
pub mod rust_ptx;
pub mod setup;
pub mod sources;
pub mod system;
pub mod test;
pub mod traces;

//! Kernels in Rust. Those in `shipped` need no compiler, and run on a GPU if there is one.

mod compiling;
mod exercises;
mod findings;
mod meaning;
mod on_the_host;
mod own_crate;
mod shipped;
mod soundness;

use assert_cmd::Command;
use common::Folder;

/// The command, with this rustc set up for kernels.
fn first_kernel() -> Command {
    common::set_up_rust();
    let mut command = common::first_kernel();
    command.current_dir(common::root());
    command
}

/// The exit code and output of `run` for a file `mine.rs` that holds these bytes.
fn run_file(source: impl AsRef<[u8]>, flags: &[&str]) -> (i32, String) {
    run_in(&Folder::with("mine.rs", source), flags)
}

fn run_in(folder: &Folder, flags: &[&str]) -> (i32, String) {
    let mut run = first_kernel();
    run.current_dir(folder).env("FIRST_KERNEL_DEVICE", "sim");
    common::outcome(run.args(["run", "mine.rs"]).args(flags))
}

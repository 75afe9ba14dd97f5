//! The `first-kernel` command.

mod check;
mod doctor;
mod run;
mod source;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};
use first_kernel_clang::Clang;
use first_kernel_nvrtc as nvrtc;
use first_kernel_words::visible;

/// The companion of the book First Kernel.
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report what this machine has, run a kernel, and say how to fix what is missing
    Doctor,
    /// Judge your exercises. Exits with 0 if they are solved, 1 if not, and 2 if it cannot tell
    Check(check::Options),
    /// Run a kernel from its `// launch:` comments. Exits with 0 if it finds no mistake, 1 if it
    /// finds one, and 2 if it cannot tell
    Run(run::Options),
    /// Show hints for an exercise
    Hint {
        name: String,
        /// How many hints to show
        #[arg(default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
        count: u8,
    },
    /// Install a tool in the cache folder
    Setup { tool: Tool },
}

#[derive(Clone, Copy, ValueEnum)]
enum Tool {
    /// NVIDIA's kernel compiler, for kernels that you write or edit
    Nvrtc,
    /// The compiler for the checking build and for exercises. On the simulator it can replace NVRTC
    Clang,
    /// What rustc needs for kernels in Rust that you write or edit
    Rust,
}

fn main() -> ExitCode {
    match run(first_kernel::lesson::args::<Args>().command) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {}", visible(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

/// Returns whether all is well.
fn run(command: Command) -> Result<bool> {
    match command {
        Command::Doctor => Ok(doctor::run()),
        Command::Check(options) => check::run(&options),
        Command::Run(options) => run::run(&options),
        Command::Hint { name, count } => {
            check::hint(&name, count.into())?;
            Ok(true)
        }
        Command::Setup { tool: Tool::Nvrtc } => {
            println!("NVRTC is ready: {}", nvrtc::set_up()?.display());
            Ok(true)
        }
        Command::Setup { tool: Tool::Clang } => {
            println!("clang is ready: {}", Clang::set_up()?.display());
            Ok(true)
        }
        Command::Setup { tool: Tool::Rust } => {
            println!("Rust kernels are ready: {}", first_kernel::set_up_rust()?.display());
            Ok(true)
        }
    }
}

//! The `first-kernel` command.

mod check;
mod doctor;
mod exec;
mod new;
mod run;
mod source;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};
use first_kernel_clang::{Clang, Runtime};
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
    /// Print each line that one thread of a launch runs, and the variables that it changes
    Trace(run::trace::Options),
    /// Run any program with the simulator as its GPU, or compile and run a CUDA C++ program. Exits
    /// with 1 if it finds a mistake, with 2 if it cannot tell, and otherwise with the program's code
    Exec(exec::Options),
    #[command(name = first_kernel_sim::driver::exec::SERVE, hide = true)]
    Serve,
    /// Make a crate with a kernel, a `main` and tests. It depends only on cudarc
    New {
        /// The new folder, which also names the crate
        name: PathBuf,
    },
    /// Show hints for an exercise
    Hint {
        name: String,
        /// How many hints to show
        #[arg(default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
        count: u8,
        /// A teacher's own folder of exercises
        #[arg(long, value_name = "FOLDER")]
        course: Option<PathBuf>,
    },
    /// Install a tool in the cache folder
    Setup { tool: Tool },
}

#[derive(Clone, Copy, ValueEnum)]
enum Tool {
    /// NVIDIA's kernel compiler, for kernels that you write or edit
    Nvrtc,
    /// The compiler for the checking build, exercises and whole programs. On the simulator it can replace NVRTC
    Clang,
    /// What rustc needs for kernels in Rust that you write or edit
    Rust,
}

fn main() -> ExitCode {
    match run(first_kernel::lesson::args::<Args>().command) {
        Ok(code) => ExitCode::from(code),
        Err(error) => {
            eprintln!("error: {}", visible(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

/// Returns the exit code.
fn run(command: Command) -> Result<u8> {
    let is_well = match command {
        Command::Doctor => doctor::run(),
        Command::Check(options) => check::run(&options)?,
        Command::Run(options) => run::run(&options)?,
        Command::Trace(options) => run::trace::run(&options)?,
        Command::Exec(options) => return exec::run(&options),
        Command::Serve => exec::serve(),
        Command::New { name } => new::run(&name).map(|()| true)?,
        Command::Hint { name, count, course } => {
            check::hint(course.as_deref(), &name, count.into()).map(|()| true)?
        }
        Command::Setup { tool } => set_up(tool).map(|()| true)?,
    };
    Ok(u8::from(!is_well))
}

fn set_up(tool: Tool) -> Result<()> {
    match tool {
        Tool::Nvrtc => println!("NVRTC is ready: {}", nvrtc::set_up()?.display()),
        Tool::Clang => {
            let file = Clang::set_up()?;
            Runtime::set_up(Clang { file: file.clone() })?;
            println!("clang is ready: {}", file.display());
        }
        Tool::Rust => {
            println!("Rust kernels are ready: {}", first_kernel::set_up_rust()?.display())
        }
    }
    Ok(())
}

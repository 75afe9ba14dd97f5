//! `first-kernel exec`: runs a program with the simulator as its driver.

mod nvrtc;
mod program;
mod signals;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use first_kernel_sim::driver::exec::{self, Verdict};
use first_kernel_sim::driver::{PROFILE_VARIABLE, budget_from_environment, is_profile_asked_for};
use first_kernel_words::visible;

const MISTAKE: u8 = 1;
const CANNOT_TELL: u8 = 2;

#[derive(clap::Args)]
#[command(override_usage = "first-kernel exec [--profile] COMMAND [ARGS]...
       first-kernel exec [--profile] A.cu [B.cu]... [-I DIR] [-D NAME] [-- ARGS...]")]
pub struct Options {
    /// Count what each line of each kernel costs, and say what to change
    #[arg(long)]
    profile: bool,
    /// A command such as `cargo test`, or the files of a CUDA C++ program
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

/// Returns the exit code. An error means that it cannot tell.
pub fn run(options: &Options) -> Result<u8> {
    budget_from_environment().map_err(anyhow::Error::msg)?;
    let mut wants_profile =
        options.profile || is_profile_asked_for().map_err(anyhow::Error::msg)?;
    let folder = private_folder().context("cannot make a temporary folder")?;
    let mut command = match program::Options::in_words(&options.command) {
        Some(program) => {
            wants_profile |= program.profile;
            let Some(command) = program.compile(folder.path())? else { return Ok(MISTAKE) };
            command
        }
        None => {
            let mut command = Command::new(&options.command[0]);
            command.args(&options.command[1..]);
            command
        }
    };
    exec::prepare(&mut command, folder.path()).context("cannot set up the simulator's driver")?;
    // The book's own programs bring a simulator with them.
    command
        .env("FIRST_KERNEL_DEVICE", "sim")
        .env(PROFILE_VARIABLE, if wants_profile { "1" } else { "0" });
    let name = command.get_program().display().to_string();
    let child = command.spawn().with_context(|| format!("cannot run `{name}`"))?;
    Ok(conclude(signals::wait_for(child)?, folder.path()))
}

/// What the driver's library starts, in each process of the program.
pub fn serve() -> ! {
    exec::serve(nvrtc::Compilers)
}

fn private_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("first-kernel-").tempdir_in(std::path::absolute(std::env::temp_dir())?)
}

fn conclude(own_code: u8, folder: &Path) -> u8 {
    let code = match Verdict::in_folder(folder) {
        Some(Verdict::Mistake) => MISTAKE,
        Some(Verdict::CannotTell) => CANNOT_TELL,
        Some(Verdict::Limit) if own_code != 0 => CANNOT_TELL,
        Some(Verdict::Limit) | None => own_code,
    };
    if code != 0 {
        eprint!("{}", visible(&exec::notes_in(folder)));
    }
    code
}

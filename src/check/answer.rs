//! Compiles an answer to a kernel exercise, in either language, and judges it within a time limit.

use std::convert::Infallible;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use first_kernel_clang::Clang;
use first_kernel_compilation::{Compiled, Diagnostic, Error, Request};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_runner::judge;
use first_kernel_runner::judge::exercises::Exercise;
use first_kernel_runner::judge::verdict::{Judgement, Reason};
use first_kernel_rustc::Toolchain;

use super::course::Course;
use crate::source::is_rust;

/// For a kernel that stays within its budget in every block, but only just.
const PATIENCE: Duration = Duration::from_secs(30);

/// clang decides, as it does in the page. NVRTC takes what the page cannot judge.
fn compile_cpp(request: &Request) -> Result<Compiled, Error> {
    let error = match Clang::find()?.compile(request) {
        Err(error) if request.optimise => error,
        result => return result,
    };
    match (&error, Nvrtc::find().map(|nvrtc| nvrtc.compile(request))) {
        (Error::NotAvailable { .. }, Ok(result)) => result,
        // Both refuse it, and NVRTC's errors come with help.
        (Error::Source { .. }, Ok(Err(with_help @ Error::Source { .. }))) => Err(with_help),
        _ => Err(error),
    }
}

pub fn judge(
    course: &Course,
    exercise: &Exercise,
    file_name: &str,
    source: &str,
) -> Result<Judgement> {
    let task = course.task(exercise)?;
    let solution = compile_cpp(&Request::new(&task.solution_name, &task.solution));
    let solution = solution.with_context(|| format!("cannot compile {}", task.solution_name))?;
    let is_rust = is_rust(file_name);
    let mut compile = |request: &Request| {
        Ok::<_, Infallible>(match is_rust {
            true => Toolchain::find().and_then(|rustc| rustc.compile(request)),
            false => compile_cpp(request),
        })
    };
    let Ok(builds) = judge::build(&Request::new(file_name, source), &mut compile);
    if is_rust && !builds.diagnostics.is_empty() {
        eprintln!("{}", Diagnostic::join(&builds.diagnostics));
    }

    let (sender, receiver) = mpsc::channel();
    let data_files = course.data_files();
    std::thread::spawn(move || {
        sender.send(judge::judge(&task, &solution, &builds, data_files.as_deref()))
    });
    let too_slow = || {
        Judgement::failed(
            Reason::EndlessLoop,
            "the kernel does far more work than this exercise needs: check its loops",
        )
    };
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Ok(too_slow()))
}

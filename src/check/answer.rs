//! Compiles an answer to a kernel exercise, in either language, and judges it within a time limit.

use std::convert::Infallible;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use first_kernel_compilation::{Diagnostic, Request};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_runner::judge;
use first_kernel_runner::judge::verdict::{Judgement, Reason};
use first_kernel_rustc::Toolchain;

use crate::source::is_rust;

/// For a kernel that stays within its budget in every block, but only just.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn judge(exercise: &str, file_name: &str, source: &str) -> Result<Judgement> {
    let is_rust = is_rust(file_name);
    let mut compile = |request: &Request| {
        Ok::<_, Infallible>(match is_rust {
            true => Toolchain::find().and_then(|rustc| rustc.compile(request)),
            false => Nvrtc::find().and_then(|nvrtc| nvrtc.compile(request)),
        })
    };
    let Ok(builds) = judge::build(&Request::new(file_name, source), is_rust, &mut compile);
    if is_rust && !builds.diagnostics.is_empty() {
        eprintln!("{}", Diagnostic::join(&builds.diagnostics));
    }

    let (sender, receiver) = mpsc::channel();
    let exercise = exercise.to_owned();
    std::thread::spawn(move || sender.send(judge::judge(&exercise, &builds)));
    let too_slow = || {
        Judgement::failed(
            Reason::EndlessLoop,
            "the kernel does far more work than this exercise needs: check its loops",
        )
    };
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Ok(too_slow()))
}

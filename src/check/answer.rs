//! Compiles an answer to a kernel exercise, in either language, and judges it within a time limit.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use first_kernel_checker::verdict::{Judgement, Reason};
use first_kernel_program::nvrtc::{DEFAULT_TARGET, Nvrtc};
use first_kernel_program::{Error, compile_rust};
use first_kernel_sim::{Module, attach_source};

use super::kernel::judge_modules;
use crate::source::is_rust;

/// For a kernel that stays within its budget in every block, but only just.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn judge(exercise: &str, file_name: &str, source: &str) -> Result<Judgement> {
    let builds = match compile(file_name, source) {
        Err(Error::Source(log)) => return Ok(Judgement::failed(Reason::DoesNotCompile, log)),
        builds => builds?,
    };
    let mut modules = Vec::new();
    for ptx in builds {
        match Module::parse(&ptx) {
            Ok(module) => modules.push(module),
            Err(error) => return Ok(Judgement::failed(Reason::DoesNotCompile, error)),
        }
    }
    let (sender, receiver) = mpsc::channel();
    let [exercise, file_name, source] = [exercise, file_name, source].map(str::to_owned);
    std::thread::spawn(move || {
        sender.send(judge_modules(&exercise, &modules, &file_name, &source))
    });
    let too_slow = || {
        Judgement::failed(
            Reason::EndlessLoop,
            "the kernel does far more work than this exercise needs: check its loops",
        )
    };
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Ok(too_slow()))
}

/// The PTX of an unoptimised build, then of an optimised one. Rust has only the second.
fn compile(file_name: &str, source: &str) -> Result<Vec<String>, Error> {
    if is_rust(file_name) {
        return Ok(vec![compile_rust(file_name, source)?.to_src()]);
    }
    let nvrtc = Nvrtc::find()?;
    // `-G` comes first: it keeps mistakes that the optimiser erases, and its lines are exact.
    let mut builds = Vec::new();
    for option in ["-G", "-lineinfo"] {
        let ptx = nvrtc.compile(file_name, source, DEFAULT_TARGET, &[option])?.ptx;
        builds.push(attach_source(&ptx, file_name, source));
    }
    Ok(builds)
}

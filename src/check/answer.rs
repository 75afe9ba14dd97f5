//! Compiles an answer to a kernel exercise, in either language, and judges it within a time limit.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use first_kernel_runner::judge::verdict::{Judgement, Reason};

use first_kernel_compilation::Request;
use first_kernel_host::{Error, compile_rust};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_sim::Module;

use crate::source::is_rust;
use first_kernel_runner::judge::judge_modules;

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
    // The unoptimised build keeps mistakes that the optimiser erases, and its lines are exact.
    let mut builds = Vec::new();
    for optimise in [false, true] {
        let request = Request { optimise, ..Request::new(file_name, source) };
        builds.push(request.with_sources(&nvrtc.compile(&request)?.ptx));
    }
    Ok(builds)
}

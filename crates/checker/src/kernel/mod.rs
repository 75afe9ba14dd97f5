//! Judges a kernel on the simulator, case by case from the smallest, optimised and not.

mod case;
mod catalogue;
mod limits;
mod run;
mod rust;
mod signature;

#[cfg(not(target_family = "wasm"))]
use std::{sync::mpsc, time::Duration};

use anyhow::Result;
use first_kernel_sim::{Finding, Module};

use crate::verdict::{Judgement, Reason, Verdict};
use case::{Case, Task};
use run::Run;

/// For a kernel that stays within its budget in every block, but only just.
#[cfg(not(target_family = "wasm"))]
const PATIENCE: Duration = Duration::from_secs(30);
/// A larger case is there to overflow an index, which shows in optimised code too, and sooner.
const UNOPTIMISED_BYTES: usize = 100_000;

#[cfg(not(target_family = "wasm"))]
pub fn judge(exercise: &str, file_name: &str, source: &str) -> Result<Judgement> {
    use first_kernel_program::Error;

    let builds = match crate::answer::compile(file_name, source) {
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

/// `modules` holds the unoptimised build, then the optimised one.
pub fn judge_modules(
    exercise: &str,
    modules: &[Module],
    file_name: &str,
    source: &str,
) -> Result<Judgement> {
    let mut task = catalogue::task(exercise)?;
    if let Err(explanation) = task.check_signature(&modules[0]) {
        return Ok(Judgement::failed(Reason::Signature, explanation));
    }
    task.cases.sort_by_cached_key(Case::weight);
    let mut warnings = Vec::new();
    let verdict = run_cases(&task, modules, (file_name, source), &mut warnings);
    Ok(Judgement { verdict, warnings: warnings.iter().map(Finding::to_string).collect() })
}

/// `source` is a name and a text.
fn run_cases(
    task: &Task,
    modules: &[Module],
    source: (&str, &str),
    warnings: &mut Vec<Finding>,
) -> Verdict {
    // A wrong answer in any case matters more than a slow one.
    let mut speed = Ok(());
    for case in &task.cases {
        if modules.len() > 1 && case.weight().0 <= UNOPTIMISED_BYTES {
            let unoptimised = Run::new(task, case, &modules[0], source)?;
            unoptimised.add_new_warnings(warnings);
            unoptimised.verdict()?;
        }
        let optimised = Run::new(task, case, &modules[modules.len() - 1], source)?;
        optimised.add_new_warnings(warnings);
        optimised.verdict()?;
        // Speed is a matter for optimised code alone: `-G` may split a `float4` into four.
        if speed.is_ok() {
            speed = optimised.blame(optimised.scattered_access().or_else(|| optimised.waste()));
        }
    }
    speed
}

//! Judges a kernel on the simulator, case by case from the smallest, optimised and not.

mod case;
mod catalogue;
pub mod exercises;
mod limits;
mod run;
mod rust;
mod signature;
pub mod verdict;

use anyhow::Result;
use first_kernel_sim::{Finding, Module};

use crate::judge::verdict::{Judgement, Reason, Verdict};
use case::{Case, Task};
use run::Run;

/// A larger case is there to overflow an index, which shows in optimised code too, and sooner.
const UNOPTIMISED_BYTES: usize = 100_000;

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

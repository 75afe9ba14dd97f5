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
use first_kernel_compilation::{Diagnostic, Error, Request};
use first_kernel_sim::{Finding, Module};

use crate::Compile;
use crate::judge::verdict::{Judgement, Reason, Verdict};
use case::{Case, Task};
use run::Run;

/// A larger case is there to overflow an index, which shows in optimised code too, and sooner.
const UNOPTIMISED_BYTES: usize = 100_000;

/// An answer, compiled.
pub struct Builds {
    file_name: String,
    source: String,
    /// The unoptimised build and then the optimised one, or why there are none.
    modules: Result<Vec<Module>, Error>,
    /// The compiler's errors, or else its warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// The unoptimised build keeps mistakes that the optimiser erases, and its lines are exact. Rust has none.
pub fn build<Interruption>(
    file: &Request,
    is_rust: bool,
    compile: &mut Compile<Interruption>,
) -> Result<Builds, Interruption> {
    let (mut modules, mut diagnostics) = (Vec::new(), Vec::new());
    let mut failure = None;
    for optimise in [false, true].into_iter().skip(is_rust.into()) {
        let module = compile(&Request { optimise, ..*file })?.and_then(|compiled| {
            diagnostics = compiled.warnings;
            let module = Module::parse(&file.with_sources(&compiled.ptx));
            module.map_err(|error| Error::in_source(error.to_string()))
        });
        match module {
            Ok(module) => modules.push(module),
            Err(error) => {
                failure = Some(error);
                break;
            }
        }
    }
    if let Some(Error::Source { diagnostics: errors, .. }) = &failure {
        diagnostics.clone_from(errors);
    }
    let modules = failure.map_or(Ok(modules), Err);
    Ok(Builds {
        file_name: file.file_name.into(),
        source: file.source.into(),
        modules,
        diagnostics,
    })
}

/// An error means that no verdict could be reached, through no fault of the answer.
pub fn judge(exercise: &str, builds: &Builds) -> Result<Judgement> {
    let Builds { file_name, source, .. } = builds;
    let modules = match &builds.modules {
        Ok(modules) => modules,
        Err(Error::Source { report, .. }) => {
            return Ok(Judgement::failed(Reason::DoesNotCompile, report));
        }
        Err(error) => return Err(error.clone().into()),
    };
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

//! Judges a kernel on the simulator, case by case from the smallest, in both of its builds.

mod case;
mod catalogue;
mod evidence;
pub mod exercises;
mod limits;
mod run;
mod rust;
mod signature;
pub mod verdict;

use anyhow::Result;
use first_kernel_compilation::{Compiled, Diagnostic, Error, Request};
use first_kernel_sim::{Finding, Module};

use crate::Compile;
use crate::judge::verdict::{Judgement, Reason, Verdict};
use case::{Case, Task};
use run::Run;

/// A larger case is there to overflow an index, which shows in optimised code too, and sooner.
const MOST_CHECKED_BYTES: usize = 100_000;

/// An answer, compiled.
pub struct Builds {
    file_name: String,
    source: String,
    optimised: Result<Module, Error>,
    checking: Option<Module>,
    /// The compiler's errors, or else its warnings.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn build<Interruption>(
    file: &Request,
    compile: &mut Compile<Interruption>,
) -> Result<Builds, Interruption> {
    let load = |compiled: Compiled| {
        let module = Module::parse(&file.with_sources(&compiled.ptx));
        module.map_err(|error| Error::in_source(error.to_string()))
    };
    let compiled = compile(file)?;
    let diagnostics = match &compiled {
        Ok(compiled) => compiled.warnings.clone(),
        Err(Error::Source { diagnostics, .. }) => diagnostics.clone(),
        Err(_) => Vec::new(),
    };
    let optimised = compiled.and_then(load);
    let checking = match optimised {
        Ok(_) => compile(&Request { optimise: false, ..*file })?.and_then(load).ok(),
        Err(_) => None,
    };
    let (file_name, source) = (file.file_name.into(), file.source.into());
    Ok(Builds { file_name, source, optimised, checking, diagnostics })
}

/// An error means that no verdict could be reached, through no fault of the answer.
pub fn judge(exercise: &str, builds: &Builds) -> Result<Judgement> {
    let Builds { file_name, source, .. } = builds;
    let optimised = match &builds.optimised {
        Ok(module) => module,
        Err(Error::Source { report, .. }) => {
            return Ok(Judgement::failed(Reason::DoesNotCompile, report));
        }
        Err(error) => return Err(error.clone().into()),
    };
    let mut task = catalogue::task(exercise)?;
    if let Err(explanation) = task.check_signature(optimised) {
        return Ok(Judgement::failed(Reason::Signature, explanation));
    }
    task.cases.sort_by_cached_key(Case::weight);
    let mut warnings = Vec::new();
    let verdict =
        run_cases(&task, optimised, builds.checking.as_ref(), (file_name, source), &mut warnings);
    Ok(Judgement { verdict, warnings: warnings.iter().map(Finding::to_string).collect() })
}

/// `source` is a name and a text.
fn run_cases(
    task: &Task,
    optimised: &Module,
    checking: Option<&Module>,
    source: (&str, &str),
    warnings: &mut Vec<Finding>,
) -> Verdict {
    // A wrong answer in any case matters more than a slow one.
    let mut speed = Ok(());
    for case in &task.cases {
        // The checking build's lines are exact, so it goes first.
        if let Some(checking) = checking.filter(|_| case.weight().0 <= MOST_CHECKED_BYTES) {
            let checking = Run::new(task, case, checking, source)?;
            checking.add_new_warnings(warnings);
            checking.verdict()?;
        }
        let optimised = Run::new(task, case, optimised, source)?;
        optimised.add_new_warnings(warnings);
        optimised.verdict()?;
        // Speed is a matter for optimised code alone.
        if speed.is_ok() {
            speed = optimised.blame(optimised.scattered_access().or_else(|| optimised.waste()));
        }
    }
    speed
}

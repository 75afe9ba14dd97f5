//! Judges a kernel on the simulator, case by case from the smallest, in both of its builds. The
//! exercise's reference solution says what each case should give.

mod case;
mod costs;
mod evidence;
pub mod exercises;
mod limits;
mod run;
mod rust;
mod signature;
mod task;
pub mod verdict;

use anyhow::{Context, Result};
use first_kernel_compilation::{Compiled, Diagnostic, Error, Request};
use first_kernel_sim::{Finding, Module};

use crate::Compile;
use crate::array::ReadFile;
use crate::judge::verdict::{Failure, Judgement, Reason, Verdict};
use case::Case;
use run::Run;
use signature::Fit;
pub use task::{ReadText, Task};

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

/// `solution` is what clang made of the task's. An error means that no verdict could be reached,
/// through no fault of the answer.
pub fn judge(
    task: &Task,
    solution: &Compiled,
    builds: &Builds,
    read_file: Option<&ReadFile>,
) -> Result<Judgement> {
    let reference = Module::parse(
        &Request::new(&task.solution_name, &task.solution).with_sources(&solution.ptx),
    )?;
    let signatures = crate::signature::all(&reference, &[]);
    let mut cases = Vec::new();
    for written in &task.cases {
        let case = Case::new(written, &reference, &solution.ptx, &signatures, read_file);
        cases.push(case.with_context(|| {
            format!("a case does not fit {}: {}", task.solution_name, written.launch)
        })?);
    }
    cases.sort_by_cached_key(|case| (case.is_hidden, case.weight()));

    let optimised = match &builds.optimised {
        Ok(module) => module,
        Err(Error::Source { report, .. }) => {
            return Ok(Judgement::failed(Reason::DoesNotCompile, report));
        }
        Err(error) => return Err(error.clone().into()),
    };
    let answers = crate::signature::all(optimised, &[]);
    let largest_block = cases.iter().map(Case::block_threads).max();
    let mut warnings = Vec::new();
    // A wrong answer in any case matters more than a slow one.
    let mut speed = Ok(());
    for mut case in cases {
        let fit = match Fit::new(case.step().signature, optimised, &answers) {
            Ok(fit) => fit,
            Err(explanation) => return Ok(Judgement::failed(Reason::Signature, explanation)),
        };
        case.run_solution(&reference).with_context(|| {
            format!("{} fails the case {}", task.solution_name, case.step().line.text)
        })?;
        fit.apply(&mut case.plan.steps[0]);
        let is_largest = Some(case.block_threads()) == largest_block;
        match run_case(task, &case, builds, optimised, is_largest, &mut warnings) {
            Ok(cost) => speed = speed.and(cost),
            Err(failure) => {
                speed = Err(failure);
                break;
            }
        }
    }
    Ok(Judgement { verdict: speed, warnings: warnings.iter().map(Finding::to_string).collect() })
}

/// If the answer is right, this gives the verdict on its costs.
fn run_case(
    task: &Task,
    case: &Case,
    builds: &Builds,
    optimised: &Module,
    is_largest: bool,
    warnings: &mut Vec<Finding>,
) -> Result<Verdict, Box<Failure>> {
    let source = (builds.file_name.as_str(), builds.source.as_str());
    // The checking build's lines are exact, so it goes first.
    if let Some(checking) =
        builds.checking.as_ref().filter(|_| case.weight().0 <= MOST_CHECKED_BYTES)
    {
        let checking = Run::new(task, case, checking, source)?;
        checking.add_new_warnings(warnings);
        checking.verdict()?;
    }
    let optimised = Run::new(task, case, optimised, source)?;
    optimised.add_new_warnings(warnings);
    optimised.verdict()?;
    // Speed is a matter for optimised code alone.
    Ok(optimised.blame(optimised.scattered_access().or_else(|| optimised.waste(is_largest))))
}

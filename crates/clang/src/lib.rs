//! CUDA C++ to PTX for the simulator. clang turns the source into LLVM IR; this crate says what to
//! ask of it, and turns its answer into PTX.
//!
//! [`compile`] asks for one [`Job`] after another. `Clang` runs each on the reader's machine, and
//! `web/live/clang.js` in the page.

#![forbid(unsafe_code)]

mod checks;
mod debugging;
mod error;
mod front;
mod llvm;
#[cfg(not(target_family = "wasm"))]
mod native;
mod ptx;
mod shield;
#[cfg(test)]
mod snapshots;
#[cfg(not(target_family = "wasm"))]
mod whole;

use first_kernel_compilation::{Compiled, Error, Request};
use first_kernel_cuda_source::items;
use first_kernel_cuda_source::listing::Listing;

use first_kernel_types::attach_signatures;

pub use front::Job;
use front::{INSTANCE, Source};
use llvm::{Module, Value};
#[cfg(not(target_family = "wasm"))]
pub use native::Clang;
#[cfg(not(target_family = "wasm"))]
pub use whole::{Program, Runtime};

/// clang stops at a missing header or at 100 errors, so a whole program may take several runs.
const MOST_RETRIES: usize = 16;

/// What clang wrote for a [`Job`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// Its standard output, or nothing if it failed.
    pub ir: String,
    /// Its standard error.
    pub log: String,
}

/// How far a compilation has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Run this, and ask again with its answer added.
    Run(Job),
    /// It is finished.
    Done(Compiled),
}

/// Compiles as far as it can with the answers to the jobs that it has asked for, in order.
///
/// # Errors
/// If the source does not compile, if it needs what only NVRTC has, or if the IR is damaged.
pub fn compile(request: &Request, answers: &[Answer]) -> Result<Step, Error> {
    request.check()?;
    let files = front::files(request);
    let listing = Listing::of(&files);
    let tokens = items::tokens_by_file(&listing);
    let items: Vec<_> = tokens.iter().flat_map(|file| items::split(file)).collect();
    let mut source = Source::new(request, &files, &listing, &items);

    let failures = answers.iter().take_while(|answer| answer.ir.is_empty()).count();
    for (retries, failed) in answers[..failures].iter().enumerate() {
        if retries == MOST_RETRIES || !source.learn(&failed.log) {
            return Err(source.failure(&failed.log));
        }
    }
    let (first, last) = match (&answers[failures..], request.optimise) {
        ([], _) => return Ok(Step::Run(source.job())),
        ([first], true) => return Ok(Step::Run(front::optimiser(shield::shield(&first.ir)?))),
        ([first, ..], false) => (first, first),
        ([_, last, ..], true) if last.ir.is_empty() => {
            return Err(Error::damaged(format!("the optimiser failed: {:.400}", last.log)));
        }
        ([first, last, ..], true) => (first, last),
    };

    let mut module = llvm::read(&last.ir)?;
    if !request.optimise {
        checks::simplify(&mut module)?;
    }
    let instances = take_instances(&mut module, request.instances)?;
    let variables = debugging::describe(&mut module, request.optimise);
    let ptx = variables.attach_to(&ptx_of(&module, request.optimise)?);
    Ok(Step::Done(Compiled { ptx, instances, warnings: source.warnings(&first.log) }))
}

fn ptx_of(module: &Module, optimise: bool) -> Result<String, Error> {
    Ok(attach_signatures(&ptx::write(module, optimise)?, &module.signatures))
}

/// Pairs each instance with its symbol, and removes the variables that asked for them.
fn take_instances(
    module: &mut Module,
    instances: &[String],
) -> Result<Vec<(String, String)>, Error> {
    let mut symbols = Vec::new();
    for (index, instance) in instances.iter().enumerate() {
        let name = format!("{INSTANCE}{index}");
        let global = module.globals.iter().find(|global| global.name == name);
        let Some(Value::Global(symbol, _)) = global.and_then(|one| one.initial.as_ref()) else {
            return Err(Error::damaged(format!("it lacks `{instance}`")));
        };
        symbols.push((instance.clone(), ptx::symbol(symbol)));
    }
    module.globals.retain(|global| !global.name.starts_with(INSTANCE));
    Ok(symbols)
}

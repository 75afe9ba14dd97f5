//! An answer to an exercise, before the judge of `first-kernel check`.

use first_kernel_runner::judge::exercises as manifest;
use first_kernel_runner::judge::verdict::{Judgement, Reason};
use serde_json::{Value, json};

use crate::compile::{Compiler, Failure, Interruption};
use first_kernel_runner::judge::judge_modules;

pub fn judge(name: &str, source: &str, compiler: &Compiler) -> Result<Value, Interruption> {
    let Judgement { verdict, warnings } = judgement(name, source, compiler)?;
    Ok(json!({
        "solved": verdict.is_ok(),
        "failure": verdict.err(),
        "warnings": warnings,
        "compilation": compiler.account(),
    }))
}

fn judgement(name: &str, source: &str, compiler: &Compiler) -> Result<Judgement, Interruption> {
    let exercise = manifest::find(name).map_err(Interruption::fault)?;
    let mut modules = Vec::new();
    for optimise in [false, true] {
        match compiler.compile(&exercise.file, &[], optimise) {
            Ok(program) => modules.push(program.module),
            Err(Failure::Source(log)) => return Ok(Judgement::failed(Reason::DoesNotCompile, log)),
            Err(Failure::Ptx(error)) => {
                return Ok(Judgement::failed(Reason::DoesNotCompile, error));
            }
            Err(Failure::Interrupted(interruption)) => return Err(interruption),
        }
    }
    judge_modules(&exercise.name, &modules, &exercise.file, source).map_err(Interruption::fault)
}

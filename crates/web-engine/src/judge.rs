//! An answer to an exercise, before the judge of `first-kernel check`.

use first_kernel_compilation::Request;
use first_kernel_runner::judge::verdict::Judgement;
use first_kernel_runner::judge::{self, exercises};
use serde_json::{Value, json};

use crate::compile::{Compiler, Interruption};

pub fn judge(name: &str, source: &str, mut compiler: Compiler) -> Result<Value, Interruption> {
    let exercise = exercises::find(name).map_err(Interruption::fault)?;
    let file = Request::new(&exercise.file, source);
    let builds = judge::build(&file, &mut |request| compiler.compile(request))?;
    let Judgement { verdict, warnings } =
        judge::judge(&exercise.name, &builds).map_err(Interruption::fault)?;
    Ok(json!({
        "solved": verdict.is_ok(),
        "failure": verdict.err(),
        "warnings": warnings,
        "compilation": compiler.account(&builds.diagnostics),
    }))
}

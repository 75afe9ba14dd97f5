//! An answer to an exercise, before the judge of `first-kernel check`.

use first_kernel_compilation::{Compiled, Request};
use first_kernel_runner::judge::verdict::Judgement;
use first_kernel_runner::judge::{self, Task, exercises};
use serde_json::{Value, json};

use crate::compile::{Compiler, Interruption};
use crate::launches::sites;

/// `solution` is the reference solution's PTX.
pub fn judge(
    name: &str,
    source: &str,
    solution: String,
    mut compiler: Compiler,
) -> Result<Value, Interruption> {
    let exercise = exercises::find(&exercises::all(), name).map_err(Interruption::fault)?;
    let task = Task::read(&exercise, &exercises::built_in_file).map_err(Interruption::fault)?;
    let file = Request::new(&exercise.file, source);
    let builds = judge::build(&file, &mut |request| compiler.compile(request))?;
    let solution = Compiled { ptx: solution, ..Compiled::default() };
    let Judgement { verdict, warnings } =
        judge::judge(&task, &solution, &builds, None).map_err(Interruption::fault)?;
    let failure = verdict.err();
    Ok(json!({
        "solved": failure.is_none(),
        "launch": failure.as_ref().and_then(|failure| failure.launch.as_deref()).unwrap_or(task.first_launch()),
        "sites": sites(failure.as_ref().map_or(&[], |failure| &failure.sites), &exercise.file),
        "failure": failure,
        "warnings": warnings,
        "compilation": compiler.account(&builds.diagnostics),
    }))
}

//! Runs a file's launches in order, until one fails.

use std::cell::RefCell;
use std::collections::BTreeSet;

use first_kernel_sim::{DEFAULT_BUDGET, Module, Target, Variables};
use serde::Serialize;
use serde_json::{Value, json};

use crate::compile::{Compiler, Failure, Interruption};
use crate::pictures::{self, Size};
use crate::{buffers, remarks};
use first_kernel_runner::advice::Adviser;
use first_kernel_runner::buffer::Buffer;
use first_kernel_runner::check::{self, Checked, Settings};
use first_kernel_runner::plan::Plan;
use first_kernel_runner::profile::Profiles;
use first_kernel_runner::report::{Refusal, Verdict};
use first_kernel_runner::{description, prepare, signature, steps, text};

/// With the whole budget, a reader would wait a quarter of a minute to hear of an endless loop.
const SETTINGS: Settings = Settings { budget: DEFAULT_BUDGET / 6, wants_profile: true };

struct Session<'a> {
    file: &'a str,
    plan: &'a Plan<'a>,
    module: &'a Module,
    size: Option<Size>,
    variables: Variables,
    /// Those of the launches so far.
    buffers: Vec<Buffer<'a>>,
    /// The places of those that a launch wrote to.
    changed: BTreeSet<usize>,
    profiles: Profiles,
    warnings: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    verdict: Verdict,
    conclusion: Option<String>,
    error: Option<String>,
    error_line: Option<usize>,
    compilation: Value,
    launches: Vec<Value>,
    buffers: Vec<buffers::Described>,
    profiles: Vec<Value>,
}

pub fn run(
    file: &str,
    source: &str,
    compiler: &Compiler,
    size: Option<Size>,
) -> Result<RunResult, Interruption> {
    // `prepare` knows only refusals, and tries other compilations after one.
    let interruption = RefCell::new(None);
    let result = run_file(file, source, compiler, size, &interruption);
    if let Some(interruption) = interruption.into_inner() {
        return Err(interruption);
    }
    Ok(RunResult { compilation: compiler.account(), ..result.unwrap_or_else(refused) })
}

fn refused(refusal: Refusal) -> RunResult {
    RunResult {
        verdict: refusal.verdict,
        conclusion: None,
        error: Some(refusal.message),
        error_line: refusal.line,
        compilation: Value::Null,
        launches: Vec::new(),
        buffers: Vec::new(),
        profiles: Vec::new(),
    }
}

fn run_file(
    file: &str,
    source: &str,
    compiler: &Compiler,
    size: Option<Size>,
    interruption: &RefCell<Option<Interruption>>,
) -> Result<RunResult, Refusal> {
    let lines = description::lines(source);
    prepare::check_count(file, &lines)?;
    let compile = |instances: &[String]| {
        compiler.compile(file, instances, true).map_err(|failure| match failure {
            Failure::Source(log) => Refusal::mistake(log),
            Failure::Ptx(error) => Refusal::of_module(error),
            Failure::Interrupted(reason) => {
                interruption.borrow_mut().get_or_insert(reason);
                Refusal::cannot_tell("interrupted")
            }
        })
    };
    let (program, bad_instance) = prepare::compile_for(&lines, source, compile)?;
    if interruption.borrow().is_some() {
        return Err(Refusal::cannot_tell("interrupted"));
    }

    let signatures = signature::all(&program.module, &program.instances, source);
    let adviser = Adviser { file, source, signatures: &signatures };
    if let Some(refusal) = bad_instance {
        return Err(adviser.about_instances(refusal));
    }
    let plan = prepare::make_plan(&lines, source, &signatures, &adviser)?;
    plan.steps.iter().try_for_each(steps::within_the_simulators_limit)?;
    let session = Session {
        file,
        plan: &plan,
        module: &program.module,
        size,
        variables: Variables::default(),
        buffers: Vec::new(),
        changed: BTreeSet::new(),
        profiles: Profiles::default(),
        warnings: 0,
    };
    Ok(session.run())
}

impl Session<'_> {
    fn run(mut self) -> RunResult {
        let mut launches = Vec::new();
        let mut verdict = Verdict::Clean;
        for (place, step) in self.plan.steps.iter().enumerate() {
            let mut launch = json!({
                "line": step.line.number,
                "text": step.line.text,
                "kernel": step.signature.name,
                "grid": step.launch.grid,
                "block": step.launch.block,
                "printed": "",
                "warnings": [],
                "picture": null,
            });
            let findings = self.launch(place, &mut launch);
            verdict = findings.iter().map(|finding| finding.verdict).fold(verdict, Verdict::max);
            launch["findings"] = json!(findings);
            launches.push(launch);
            if verdict != Verdict::Clean {
                break;
            }
        }
        let mut buffers = Vec::new();
        for (place, buffer) in self.buffers.iter().enumerate() {
            buffers.push(buffers::describe(buffer, self.changed.contains(&place)));
        }
        let kernels = self.profiles.kernels.iter();
        RunResult {
            verdict,
            conclusion: (verdict == Verdict::Clean).then(|| text::all_clear(true, self.warnings)),
            error: None,
            error_line: None,
            compilation: Value::Null,
            launches,
            buffers,
            profiles: kernels.map(|profile| remarks::profile(profile, self.file)).collect(),
        }
    }

    /// Fills in the rest of a `Launch`, but for its findings, which it returns.
    fn launch(&mut self, place: usize, launch: &mut Value) -> Vec<remarks::Finding> {
        let step = &self.plan.steps[place];
        steps::make_buffers(self.plan, step, &mut self.buffers);
        let variables = Some(&mut self.variables);
        let Checked { outcome, drawn_launch } =
            match check::run(self.module, step, &mut self.buffers, variables, SETTINGS) {
                Ok(checked) => checked,
                Err(error) => return vec![steps::cannot_run(error).into()],
            };
        for (argument, index) in step.buffers() {
            let totals = outcome.trace.totals_of(&Target::Argument(argument));
            if totals.is_some_and(|totals| totals.first_write.is_some()) {
                self.changed.insert(index);
            }
        }
        if let Some(drawn) = drawn_launch {
            launch["picture"] = pictures::describe(step, drawn, &outcome, &self.buffers, self.size);
        }
        launch["printed"] = json!(outcome.printed);
        launch["warnings"] = json!(remarks::findings(&outcome.warnings, self.file));
        self.warnings += outcome.warnings.len();
        self.profiles.add(step.line.number, outcome.profile);
        if !outcome.findings.is_empty() {
            return remarks::findings(&outcome.findings, self.file);
        }
        let gaps = steps::never_written(self.plan, place, &self.buffers);
        gaps.into_iter().map(remarks::Finding::from).collect()
    }
}

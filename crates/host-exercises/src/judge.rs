//! The `main` of the program that `first-kernel check` builds around an exercise in host code.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use first_kernel_lessons::lesson::{counted, random, verify};
use first_kernel_sim::driver::take_journal;

use crate::exercise::Job;
use crate::rules;
use crate::status::{Ending, LOG, Status};
use first_kernel_runner::judge::exercises::Rule;
use first_kernel_runner::judge::verdict::Reason;

const SIZES: [usize; 9] = [1, 10, 255, 256, 257, 1003, 1024, 1025, 70_001];
/// More than a grid copied from chapter 1, or 1,024 full blocks, can cover.
const LARGE: usize = 1_050_001;
const MOST_STEPS: usize = 5;

type Answer = fn(&Job) -> Result<Vec<f32>>;

/// The program's one argument is the folder that holds its [`Status`].
#[doc(hidden)]
pub fn main(answer: Answer) -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("no folder was given")?);
    let mut status = Status::load(&folder)?;
    report_panics(folder.clone());
    status.ending = Some(run_cases(answer, &mut status, &folder)?);
    status.save(&folder)
}

/// Rust's own message suggests RUST_BACKTRACE, which the checker overrides.
fn report_panics(folder: PathBuf) {
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(|place| format!("\n  --> {place}")).unwrap_or_default();
        let message = panic.payload_as_str().unwrap_or_default();
        if let Ok(mut status) = Status::load(&folder) {
            let text = format!("`run` ended in a panic: {message}{place}");
            status.ending = Some(Ending::Failed(Reason::Fault, text));
            let _ = status.save(&folder);
        }
    }));
}

fn run_cases(answer: Answer, status: &mut Status, folder: &Path) -> Result<Ending> {
    let mut sizes = SIZES.to_vec();
    if status.rules.contains(&Rule::Large) {
        sizes.push(LARGE);
    }
    for (index, size) in sizes.into_iter().enumerate() {
        let mut steps = 1;
        status.case = counted(size, "element");
        if status.rules.contains(&Rule::Steps) {
            steps += index % MOST_STEPS;
            status.case += &format!(", {}", counted(steps, "step"));
        }
        std::io::stdout().flush()?;
        status.log_start = folder.join(LOG).metadata()?.len() as usize;
        status.save(folder)?;

        match judge(answer, size, steps, status) {
            Ok(Ending::Passed) => {}
            Ok(failed) => return Ok(failed),
            Err(error) => {
                return Ok(Ending::Failed(
                    Reason::Fault,
                    format!("`run` ended in an error: {error}"),
                ));
            }
        }
    }
    Ok(Ending::Passed)
}

fn judge(answer: Answer, size: usize, steps: usize, status: &mut Status) -> Result<Ending> {
    let job = new_job(size, steps)?;
    let result = answer(&job)?;
    let mut history = job.history.take();
    history.catch_up();
    job.stream.context().synchronize()?;
    for warning in history.warnings.iter().chain(&take_journal().warnings) {
        status.warnings.entry(warning.title.clone()).or_insert_with(|| warning.to_string());
    }

    if result.len() != size {
        let text = format!("`run` returned {}, not {size}", counted(result.len(), "element"));
        return Ok(Ending::Failed(Reason::WrongResult, text));
    }
    let calls = rules::describe(&history);
    let expected = |i: usize| (0..steps).fold(job.a[i], |sum, _| sum + job.b[i]);
    if let Err(error) = verify(&result, expected) {
        return Ok(Ending::Failed(Reason::WrongResult, format!("{error}\nyour calls: {calls}")));
    }
    Ok(match rules::broken(&history, &status.rules, size, steps) {
        Some(why) => Ending::Failed(Reason::DriverCalls, format!("{why}\nyour calls: {calls}")),
        None => Ending::Passed,
    })
}

fn new_job(size: usize, steps: usize) -> Result<Job> {
    let ctx = first_kernel_host::open()?;
    let source = first_kernel_embedded_files::VECTOR_ADD;
    let ptx = first_kernel_host::compile("kernels/vector_add.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;
    take_journal();
    let a = random(size, size as u64);
    let b = random(size, !size as u64);
    Ok(Job { stream: ctx.default_stream(), kernel, a, b, steps, history: Default::default() })
}

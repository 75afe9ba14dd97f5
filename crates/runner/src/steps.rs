//! What comes before and after each launch, wherever it runs.

use first_kernel_views::{commas, counted, listed};

use super::buffer::Buffer;
use super::plan::{Plan, Step};
use super::report::{Refusal, Remark, Verdict};

/// The simulator would take minutes over more.
const MAX_SIMULATED_THREADS: u64 = 1 << 26;

pub fn within_the_simulators_limit(step: &Step) -> Result<(), Refusal> {
    if step.threads() <= MAX_SIMULATED_THREADS {
        return Ok(());
    }
    let refusal = Refusal::cannot_tell(format!(
        "the launch on line {} is too large: it has {} threads, and `run` simulates at most {}",
        step.line.number,
        commas(step.threads()),
        commas(MAX_SIMULATED_THREADS)
    ));
    Err(Refusal { line: Some(step.line.number), ..refusal })
}

/// Adds those that no earlier launch has made.
pub fn make_buffers<'a>(plan: &'a Plan, step: &Step, buffers: &mut Vec<Buffer<'a>>) {
    for (_, index) in step.buffers() {
        if index == buffers.len() {
            buffers.push(Buffer::new(&plan.buffers[index], index as u64));
        }
    }
}

/// An `output` must be whole after the last launch that is given it.
pub fn never_written(plan: &Plan, place: usize, buffers: &[Buffer]) -> Vec<Remark> {
    let step = &plan.steps[place];
    let mut findings = Vec::new();
    for (_, index) in step.buffers() {
        let is_used_later = plan.steps[place + 1..].iter().any(|later| later.passes(index));
        let gaps = buffers[index].unwritten_elements();
        if gaps.is_empty() || is_used_later {
            continue;
        }
        let blueprint = buffers[index].blueprint;
        let missed: i64 = gaps.iter().map(|gap| gap.end - gap.start).sum();
        let message = format!(
            "error: {} of `{}` {} never written: {}\n  \
             = note: the launch has {}, and `{1}` has {}\n  \
             = help: check the number of blocks, the index and the guard; if the kernel is \
             meant to leave some elements alone, write `zeros` for `output`",
            counted(missed, "element"),
            blueprint.name,
            if missed == 1 { "was" } else { "were" },
            listed(&gaps),
            counted(step.threads(), "thread"),
            counted(blueprint.len, "element"),
        );
        let kind = "never-written".into();
        findings.push(Remark { kind, line: None, message, verdict: Verdict::Mistake });
    }
    findings
}

pub fn cannot_run(error: impl std::error::Error) -> Remark {
    let message = format!("error: the launch could not be run: {error}");
    Remark { kind: "cannot-run".into(), line: None, message, verdict: Verdict::CannotTell }
}

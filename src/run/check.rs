//! Runs one launch on the simulator, with every check on, and draws it.

use first_kernel_sim::{self as sim, Arg, FindingKind, Launch, Module, Outcome};
use first_kernel_views::launch as pictures;

use super::buffer::Buffer;
use super::picture;
use super::plan::{Passed, Step};
use super::report::Verdict;

/// The warp-wide accesses that a picture draws on.
const TRACE_LIMIT: usize = 4000;
/// Of a larger launch, only the threads that the picture shows are traced.
const MAX_TRACED_THREADS: u64 = 4096;

pub struct Checked {
    pub outcome: Outcome,
    pub picture: Option<String>,
}

/// The buffers receive the kernel's writes.
pub fn run(
    module: &Module,
    step: &Step,
    buffers: &mut [Buffer],
    budget: u64,
    wants_profile: bool,
) -> Result<Checked, sim::Error> {
    let mut launch = step.launch;
    launch.budget = budget;
    launch.profile = wants_profile;
    launch.shows_progress = true;
    launch.trace_limit = TRACE_LIMIT;
    launch.trace_near = (step.threads() > MAX_TRACED_THREADS).then_some([0, 0]);
    let (mut outcome, mut results) = simulate(module, step, &launch, buffers)?;

    let was_cut_short = outcome.findings.iter().any(|finding| {
        finding.kind == FindingKind::EndlessLoop
            || Verdict::of_finding(finding) == Verdict::CannotTell
    });
    let focus = pictures::culprits(&outcome, &launch);
    if !was_cut_short && focus.is_some() && outcome.trace.omitted > 0 {
        // The trace may have missed the threads that matter.
        launch.trace_near = focus;
        (outcome, results) = simulate(module, step, &launch, buffers)?;
    }
    for (argument, index) in step.buffers() {
        buffers[index].bytes = std::mem::take(&mut results[argument]);
        buffers[index].set_unwritten(&outcome.unwritten[argument]);
    }
    let picture = (!was_cut_short).then(|| picture::draw(step, launch, &outcome, buffers));
    Ok(Checked { outcome, picture: picture.filter(|picture| !picture.is_empty()) })
}

/// Works on a copy of each argument, and returns the copies.
fn simulate(
    module: &Module,
    step: &Step,
    launch: &Launch,
    buffers: &[Buffer],
) -> Result<(Outcome, Vec<Vec<u8>>), sim::Error> {
    let mut copies = Vec::new();
    for passed in &step.arguments {
        copies.push(match passed {
            Passed::Value(bytes) => bytes.clone(),
            Passed::Buffer(index) => buffers[*index].bytes.clone(),
        });
    }
    let mut arguments = Vec::new();
    for (passed, bytes) in step.arguments.iter().zip(&mut copies) {
        arguments.push(match passed {
            Passed::Value(_) => Arg::Value(bytes),
            Passed::Buffer(index) => match &buffers[*index].is_written {
                Some(flags) => Arg::Partial(bytes, flags),
                None => Arg::Buffer(bytes),
            },
        });
    }
    let outcome = module.run(&step.signature.kernel.name, launch, &mut arguments)?;
    Ok((outcome, copies))
}

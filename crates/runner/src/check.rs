//! Runs one launch on the simulator, with every check on.

use first_kernel_sim::{self as sim, Arg, FindingKind, Launch, Module, Outcome, Variables};
use first_kernel_views::launch as pictures;

use super::buffer::Buffer;
use super::plan::{Passed, Step};
use super::report::Verdict;

/// The warp-wide accesses that a picture draws on.
const TRACE_LIMIT: usize = 4000;
/// Of a larger launch, only the threads that the picture shows are traced.
const MAX_TRACED_THREADS: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Settings {
    pub budget: u64,
    pub wants_profile: bool,
}

pub struct Checked {
    pub outcome: Outcome,
    /// The launch as it was traced, unless it was cut short and so has no picture.
    pub drawn_launch: Option<Launch>,
}

/// The buffers receive the kernel's writes, and so do the variables, if they are to last.
pub fn run(
    module: &Module,
    step: &Step,
    buffers: &mut [Buffer],
    variables: Option<&mut Variables>,
    settings: Settings,
) -> Result<Checked, sim::Error> {
    let mut launch = step.launch;
    launch.budget = settings.budget;
    launch.profile = settings.wants_profile;
    launch.shows_progress = true;
    launch.trace_limit = TRACE_LIMIT;
    launch.trace_near = (step.threads() > MAX_TRACED_THREADS).then_some([0, 0]);
    let mut variables_before = variables.as_deref().cloned();
    let (mut outcome, mut results) = simulate(module, step, &launch, buffers, variables)?;

    let was_cut_short = outcome.findings.iter().any(|finding| {
        finding.kind == FindingKind::EndlessLoop
            || Verdict::of_finding(finding) == Verdict::CannotTell
    });
    let focus = pictures::culprits(&outcome, &launch);
    if !was_cut_short && focus.is_some() && outcome.trace.omitted > 0 {
        // The trace may have missed the threads that matter.
        launch.trace_near = focus;
        (outcome, results) = simulate(module, step, &launch, buffers, variables_before.as_mut())?;
    }
    for (argument, index) in step.buffers() {
        buffers[index].bytes = std::mem::take(&mut results[argument]);
        buffers[index].set_unwritten(&outcome.unwritten[argument]);
    }
    Ok(Checked { outcome, drawn_launch: (!was_cut_short).then_some(launch) })
}

/// Works on a copy of each argument, and returns the copies.
fn simulate(
    module: &Module,
    step: &Step,
    launch: &Launch,
    buffers: &[Buffer],
    variables: Option<&mut Variables>,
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
        let earlier = step.arguments[..arguments.len()].iter().position(|other| other == passed);
        arguments.push(match (passed, earlier) {
            (Passed::Value(_), _) => Arg::Value(bytes),
            (Passed::Buffer(_), Some(argument)) => Arg::Again(argument),
            (Passed::Buffer(index), None) => match &buffers[*index].is_written {
                Some(flags) => Arg::Partial(bytes, flags),
                None => Arg::Buffer(bytes),
            },
        });
    }
    let outcome =
        module.run_after(variables, &step.signature.kernel.name, launch, &mut arguments)?;
    Ok((outcome, copies))
}

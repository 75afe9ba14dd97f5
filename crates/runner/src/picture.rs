//! The picture of a launch, with as few buffers as tell its story.

use first_kernel_sim::{Launch, Outcome, Target};
use first_kernel_views::launch::{self as pictures, Buffer as Drawn, Frame, Grid, ThreadMap};
use first_kernel_views::touches::Touches;
use first_kernel_views::{View, commas, counted};

use super::buffer::Buffer;
use super::plan::Step;

const MOST_STEPS: usize = 64;

/// A picture that a page draws, and can show step by step.
pub struct Grids {
    pub grids: Vec<Grid>,
    pub steps: Vec<pictures::Step>,
    /// `steps` may have only the first of these.
    pub step_count: usize,
    pub map: Option<ThreadMap>,
    pub remarks: Vec<String>,
}

/// A buffer that might be drawn.
struct Candidate {
    drawn: Drawn,
    is_written: bool,
    /// Each thread and element that met.
    marks: Vec<(u32, i64)>,
}

pub(crate) fn text(
    step: &Step,
    launch: Launch,
    outcome: &Outcome,
    buffers: &[Buffer],
    frame: Frame,
) -> Option<String> {
    let (drawn, remarks) = choose(step, launch, outcome, buffers);
    let mut view = View::default();
    pictures::add(&mut view, outcome, launch, drawn, pictures::culprits(outcome, &launch), frame);
    for remark in remarks {
        view.paragraph(&remark);
    }
    Some(view.to_string()).filter(|text| !text.is_empty())
}

pub(crate) fn grids(
    step: &Step,
    launch: Launch,
    outcome: &Outcome,
    buffers: &[Buffer],
    frame: Frame,
) -> Grids {
    let (drawn, mut remarks) = choose(step, launch, outcome, buffers);
    let focus = pictures::culprits(outcome, &launch);
    let grids = pictures::grids(outcome, launch, drawn, focus, frame);
    let steps = pictures::steps(outcome, &launch, &grids, MOST_STEPS);
    let step_count = pictures::step_count(outcome, &launch, &grids).max(steps.len());
    if step_count > MOST_STEPS {
        remarks.push(format!("Only the first {MOST_STEPS} steps can be shown one by one."));
    }
    Grids { grids, steps, step_count, map: pictures::thread_map(outcome, &launch, focus), remarks }
}

/// The buffers to draw, and sentences about what is left out.
fn choose(
    step: &Step,
    launch: Launch,
    outcome: &Outcome,
    buffers: &[Buffer],
) -> (Vec<Drawn>, Vec<String>) {
    let (mut kept, read): (Vec<_>, Vec<_>) =
        candidates(step, launch, outcome, buffers).into_iter().partition(|one| one.is_written);
    let mut remarks = Vec::new();
    for candidate in read {
        match kept.iter().find(|other| other.looks_like(&candidate)) {
            Some(twin) => remarks.push(format!(
                "`{}` is only read, in the pattern that is drawn for `{}`.",
                candidate.drawn.name, twin.drawn.name
            )),
            None => kept.push(candidate),
        }
    }
    // Their threads would otherwise pass for ones that a guard turned away.
    if outcome.blocks_not_run > 0 {
        let blocks = counted(outcome.blocks_not_run, "later block");
        remarks.push(format!("The simulator stopped the launch, so {blocks} never ran."));
    }
    if outcome.trace.omitted > 0 && outcome.trace.accesses.len() == launch.trace_limit {
        remarks.push(format!(
            "The pictures use the first {} warp-wide accesses. The counts and the checks cover \
             all accesses.",
            commas(launch.trace_limit)
        ));
    }
    (kept.into_iter().map(|candidate| candidate.drawn).collect(), remarks)
}

fn candidates(
    step: &Step,
    launch: Launch,
    outcome: &Outcome,
    buffers: &[Buffer],
) -> Vec<Candidate> {
    let mut found = Vec::new();
    for (argument, index) in step.buffer_arguments() {
        let target = Target::Argument(argument);
        let Some(totals) = outcome.trace.totals_of(&target) else { continue };
        if !outcome.findings.is_empty() && !is_named_by_a_finding(&target, outcome) {
            continue;
        }
        let (element_bytes, len) =
            (buffers[index].blueprint.layout.bytes, buffers[index].blueprint.len);
        let touches = Touches::new(outcome, launch, &target, element_bytes, len);
        let drawn = Drawn {
            // The findings use this name too.
            name: step.signature.parameters[argument].name.clone(),
            target,
            element_bytes,
            len,
            is_output: !buffers[index].unwritten_elements().is_empty(),
        };
        let has_a_write = touches.cells.values().any(|touch| touch.writes);
        let is_written = has_a_write || totals.first_write.is_some();
        found.push(Candidate { drawn, is_written, marks: touches.cells.into_keys().collect() });
    }
    found
}

impl Candidate {
    fn looks_like(&self, other: &Self) -> bool {
        !self.marks.is_empty() && self.marks == other.marks && self.drawn.len == other.drawn.len
    }
}

fn is_named_by_a_finding(target: &Target, outcome: &Outcome) -> bool {
    outcome.findings.iter().any(|finding| {
        let at_sites = finding.sites.iter().filter_map(|site| site.access.as_ref());
        at_sites.chain(&finding.also).any(|access| access.target.as_ref() == Some(target))
    })
}

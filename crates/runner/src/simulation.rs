//! One build of a file on the simulator, with its own copy of the plan's buffers.

use first_kernel_sim::{
    self as sim, BufferId, Error, FindingKind, Launch, Module, Outcome, Target,
};
use first_kernel_views::launch::{self as pictures, Frame};

use super::buffer::Buffer;
use super::plan::{Passed, Step};
use super::report::Verdict;

pub struct Simulation {
    pub session: sim::Session,
    /// The simulator's names for the buffers, by their places in the plan.
    pub ids: Vec<BufferId>,
}

impl Simulation {
    pub fn new(module: &Module) -> Result<Self, Error> {
        Ok(Self { session: sim::Session::new(module)?, ids: Vec::new() })
    }

    pub fn add(&mut self, buffer: &Buffer) -> Result<(), Error> {
        self.ids.push(self.session.add_buffer(&buffer.bytes, &buffer.unwritten)?);
        Ok(())
    }

    pub fn write(&mut self, index: usize, buffer: &Buffer) {
        self.session.write(self.ids[index], &buffer.bytes);
        self.session.mark_unwritten(self.ids[index], &buffer.unwritten);
    }

    fn arguments<'s>(&self, step: &'s Step) -> Vec<sim::Passed<'s>> {
        Vec::from_iter(step.arguments.iter().map(|passed| match passed {
            Passed::Value(bytes) => sim::Passed::Value(bytes),
            Passed::Buffer(index) => sim::Passed::Buffer(self.ids[*index]),
        }))
    }

    /// Runs a launch. Gives its last write to a byte of a buffer, and how many there were.
    pub fn find_writer(
        &mut self,
        step: &Step,
        budget: u64,
        buffer: usize,
        offset: usize,
    ) -> Option<(sim::Site, u64)> {
        let (mut launch, arguments) = (step.launch, self.arguments(step));
        launch.budget = budget;
        let byte = (self.ids[buffer], offset);
        self.session.find_writer(&step.signature.kernel.name, &launch, &arguments, byte).ok()?
    }

    /// `sift` sees the outcome first. If it gives a frame, the trace covers what a picture shows in that.
    pub fn run(
        &mut self,
        kernel: &str,
        step: &Step,
        launch: &mut Launch,
        sift: impl FnOnce(&mut Outcome) -> Option<Frame>,
    ) -> Result<Outcome, Error> {
        let arguments = self.arguments(step);
        let before = self.session.checkpoint(&arguments);
        let mut outcome = self.session.run(kernel, launch, &arguments)?;
        let Some(frame) = sift(&mut outcome) else { return Ok(outcome) };
        let has_gaps = |target: &Target| matches!(target, Target::Argument(index) if !outcome.unwritten[*index].is_empty());
        let at_fault = pictures::culprits(&outcome, launch);
        let centres = pictures::centres(&outcome, launch, at_fault, has_gaps, frame);
        if !was_cut_short(&outcome) && pictures::needs_another_trace(&outcome, centres) {
            launch.trace_near = Some(centres);
            self.session.restore(before);
            outcome.trace = self.session.run(kernel, launch, &arguments)?.trace;
        }
        Ok(outcome)
    }
}

/// Such a launch has no picture.
pub fn was_cut_short(outcome: &Outcome) -> bool {
    outcome.findings.iter().any(|finding| {
        finding.kind == FindingKind::EndlessLoop
            || Verdict::of_finding(finding) == Verdict::CannotTell
    })
}

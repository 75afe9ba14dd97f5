//! One build of a file on the simulator, with its own copy of the plan's buffers.

use first_kernel_sim::{
    self as sim, BufferId, Checkpoint, Error, FindingKind, Launch, Module, Outcome, Target,
};
use first_kernel_views::launch::{self as pictures, Frame};

use super::buffer::{Blueprint, Buffer};
use super::plan::{Passed, Plan, Step};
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
        let id = self.session.add_buffer(&buffer.bytes, &buffer.unwritten)?;
        self.session.label(id, &buffer.blueprint.name);
        self.ids.push(id);
        Ok(())
    }

    pub fn write(&mut self, index: usize, buffer: &Buffer) {
        self.session.write(self.ids[index], &buffer.bytes);
        self.session.mark_unwritten(self.ids[index], &buffer.unwritten);
    }

    /// A simulation that has the buffers of the plan's launches up to the one at `last`.
    pub fn with_buffers(module: &Module, plan: &Plan, last: usize) -> Result<Self, Error> {
        let mut simulation = Self::new(module)?;
        for blueprint in
            plan.buffers.iter().take_while(|one| one.line <= plan.steps[last].line.number)
        {
            simulation.add(&Buffer::new(blueprint.clone()))?;
        }
        Ok(simulation)
    }

    /// Copies a buffer's contents from the simulator.
    pub fn read(&mut self, index: usize, buffer: &mut Buffer) {
        let (bytes, unwritten) = self.session.read(self.ids[index]);
        buffer.is_changed |= buffer.bytes != bytes;
        buffer.bytes.copy_from_slice(bytes);
        buffer.unwritten = unwritten;
    }

    /// The plan's buffers, as they are now.
    pub fn buffers(&mut self, plan: &Plan) -> Vec<Buffer> {
        let read = |(blueprint, id): (&Blueprint, &BufferId)| {
            let (bytes, unwritten) = self.session.read(*id);
            Buffer {
                blueprint: blueprint.clone(),
                bytes: bytes.into(),
                unwritten,
                is_changed: false,
            }
        };
        plan.buffers.iter().zip(&self.ids).map(read).collect()
    }

    pub fn fill_variables(&mut self, step: &Step) {
        for fill in &step.fills {
            self.session.fill_variable(&fill.name, &fill.bytes);
        }
    }

    /// Saves all that a launch is given.
    pub fn checkpoint(&mut self, step: &Step) -> Checkpoint {
        let buffers = Vec::from_iter(
            step.buffers().into_iter().map(|index| sim::Passed::Buffer(self.ids[index])),
        );
        self.session.checkpoint(&buffers)
    }

    pub fn with_arguments<T>(
        &mut self,
        step: &Step,
        act: impl FnOnce(&mut sim::Session, &[sim::Passed]) -> T,
    ) -> T {
        let bytes = Vec::from_iter(
            step.arguments.iter().map(|passed| passed.bytes(|index| self.ids[index].address())),
        );
        let arguments =
            Vec::from_iter(step.arguments.iter().zip(&bytes).map(|(passed, bytes)| match passed {
                Passed::Buffer(index) => sim::Passed::Buffer(self.ids[*index]),
                Passed::Value(_) | Passed::Struct(..) => sim::Passed::Value(bytes),
            }));
        act(&mut self.session, &arguments)
    }

    /// Runs a launch. Gives its last write to a byte of a buffer, and how many there were.
    pub fn find_writer(
        &mut self,
        step: &Step,
        budget: u64,
        buffer: usize,
        offset: usize,
    ) -> Option<(sim::Site, u64)> {
        self.fill_variables(step);
        let mut launch = step.launch;
        launch.budget = budget;
        let byte = (self.ids[buffer], offset);
        let kernel = &step.signature.kernel.name;
        self.with_arguments(step, |session, arguments| {
            session.find_writer(kernel, &launch, arguments, byte)
        })
        .ok()?
    }

    /// `sift` sees the outcome first. If it gives a frame, the trace covers what a picture shows in that.
    pub fn run(
        &mut self,
        kernel: &str,
        step: &Step,
        launch: &mut Launch,
        sift: impl FnOnce(&mut Outcome) -> Option<Frame>,
    ) -> Result<Outcome, Error> {
        self.fill_variables(step);
        let before = self.checkpoint(step);
        let mut outcome =
            self.with_arguments(step, |session, arguments| session.run(kernel, launch, arguments))?;
        let Some(frame) = sift(&mut outcome) else { return Ok(outcome) };
        let has_gaps = |target: &Target| matches!(target, Target::Argument(index) if !outcome.unwritten[*index].is_empty());
        let at_fault = pictures::culprits(&outcome, launch);
        let centres = pictures::centres(&outcome, launch, at_fault, has_gaps, frame);
        if !was_cut_short(&outcome) && pictures::needs_another_trace(&outcome, centres) {
            launch.trace_near = Some(centres);
            self.session.restore(before);
            outcome.trace = self
                .with_arguments(step, |session, arguments| session.run(kernel, launch, arguments))?
                .trace;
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

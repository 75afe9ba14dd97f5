//! Repeats a plan's launches with the checking build.

use first_kernel_compilation::{Compiled, Error};
use first_kernel_sim::checking::{self, ALLOWANCE};
use first_kernel_sim::{Launch, Module, Outcome};
use first_kernel_views::launch::Frame;

use super::buffer::Buffer;
use super::plan::{Plan, Step};
use super::signature;
use super::simulation::Simulation;

pub struct Checking {
    simulation: Simulation,
    /// This build's symbol for the kernel of each step.
    kernels: Vec<String>,
    allowance: u64,
    /// Its buffers and variables lack the results of a launch.
    is_behind: bool,
    /// For each launch that it did not finish, how far it came.
    stops: Vec<String>,
}

/// The build, and its symbol for the kernel of each step.
pub fn load(compiled: &Compiled, plan: &Plan) -> Result<(Module, Vec<String>), Error> {
    let module = Module::parse(&compiled.ptx).map_err(broken)?;
    let signatures = signature::all(&module, &compiled.instances);
    let mut kernels = Vec::new();
    for Step { signature: wanted, .. } in &plan.steps {
        // The compilers give a `static` kernel different symbols.
        let same_symbol = signatures.iter().find(|one| one.kernel.name == wanted.kernel.name);
        let found = same_symbol.or(signatures.iter().find(|one| one.name == wanted.name));
        let found = found.filter(|one| checking::take_the_same(one.kernel, wanted.kernel));
        let differs = || Error::Broken(format!("`{}` has other parameters in it", wanted.name));
        kernels.push(found.ok_or_else(differs)?.kernel.name.clone());
    }
    Ok((module, kernels))
}

fn broken(error: first_kernel_sim::Error) -> Error {
    Error::Broken(error.to_string())
}

impl Checking {
    /// `compiled` has its sources attached.
    pub fn new(compiled: &Compiled, plan: &Plan) -> Result<Self, Error> {
        let (module, kernels) = load(compiled, plan)?;
        let simulation = Simulation::new(&module).map_err(broken)?;
        Ok(Self { simulation, kernels, allowance: ALLOWANCE, is_behind: false, stops: Vec::new() })
    }

    /// Call it before each launch, with the buffers as the optimised build finds them.
    pub fn catch_up(&mut self, buffers: &[Buffer]) -> Result<(), first_kernel_sim::Error> {
        let known = self.simulation.ids.len();
        if self.is_behind && !self.simulation.session.has_variables() {
            self.is_behind = false;
            for (index, buffer) in buffers[..known].iter().enumerate() {
                self.simulation.write(index, buffer);
            }
        }
        buffers[known..].iter().try_for_each(|buffer| self.simulation.add(buffer))
    }

    /// For a launch that only a GPU runs.
    pub fn skip(&mut self) {
        self.is_behind = true;
    }

    /// The outcome and its launch, if they should replace those of the optimised build.
    pub fn run(
        &mut self,
        (place, step): (usize, &Step),
        launch: Launch,
        frame: Frame,
        optimised: &Outcome,
    ) -> Option<(Outcome, Launch)> {
        let share = self.allowance / (self.kernels.len() - place) as u64;
        let mut launch = checking::launch(launch, optimised, share);
        let (shape, mut stop) = (launch, Some("before the first block".into()));
        let sift = |outcome: &mut Outcome| {
            self.allowance -= outcome.instructions.min(share);
            stop = checking::early_stop(outcome, &shape);
            checking::keep_what_is_new(outcome, optimised);
            (!outcome.findings.is_empty()).then_some(frame)
        };
        let outcome = match self.is_behind {
            true => None,
            false => self.simulation.run(&self.kernels[place], step, &mut launch, sift).ok(),
        };
        self.is_behind = stop.is_some();
        self.stops
            .extend(stop.map(|stop| format!("{stop} of the launch on line {}", step.line.number)));
        outcome.filter(|outcome| !outcome.findings.is_empty()).map(|outcome| (outcome, launch))
    }

    pub fn note(&self) -> Option<String> {
        let (first, later) = self.stops.split_first()?;
        let later = match later.len() {
            0 => String::new(),
            1 => ", and in 1 later launch".into(),
            count => format!(", and in {count} later launches"),
        };
        Some(format!("The checking build stopped early: {first}{later}."))
    }
}

//! A plan on the simulator, whose launches run a few blocks at a time.

use std::ops::Range;

use first_kernel_compilation::Error;
use first_kernel_sim::debug::{Area, Blocks, Debugger};
use first_kernel_sim::{Caller, Checkpoint, Finding, Launch, Module};
use first_kernel_types::variables::Variables;
use first_kernel_types::{Layout, Number};

use super::view::{Memory, MemoryKind, View};
use crate::buffer::Buffer;
use crate::checking;
use crate::plan::{Plan, Step};
use crate::prepare::Prepared;
use crate::report::Refusal;
use crate::session::within_the_simulators_limit;
use crate::simulation::Simulation;

/// For the block that is watched. It allows about 100,000 steps.
const WATCHED_BUDGET: u64 = 20_000_000;

pub struct Stage<'a> {
    pub plan: &'a Plan<'a>,
    pub simulation: Simulation,
    /// The symbol of each step's kernel.
    kernels: Vec<String>,
    variables: Variables,
    budget: u64,
    /// Why there are no variables to show.
    pub note: Option<String>,
    /// Two threads whose warps take each other's turns, or whose blocks do.
    pub swap: Option<[u32; 2]>,
}

impl<'a> Stage<'a> {
    /// Without a checking build, it has the optimised one's lines and accesses.
    pub fn new(
        Prepared { module, checking, plan, .. }: Prepared<'a>,
        budget: u64,
    ) -> Result<Self, Refusal> {
        plan.steps.iter().try_for_each(within_the_simulators_limit)?;
        let loaded = checking
            .and_then(|built| Ok((checking::load(&built, plan)?, Variables::in_ptx(&built.ptx))));
        let lack = |error: &Error| format!("{} So no variables are shown.", error.as_note());
        let note = loaded.as_ref().err().map(lack);
        let symbols = || plan.steps.iter().map(|step| step.signature.kernel.name.clone()).collect();
        let ((module, kernels), variables) =
            loaded.unwrap_or_else(|_| ((Module::clone(module), symbols()), Variables::default()));
        let mut simulation = Simulation::new(&module).map_err(Refusal::of_module)?;
        for blueprint in &plan.buffers {
            simulation.add(&Buffer::new(blueprint.clone())).map_err(Refusal::cannot_tell)?;
        }
        Ok(Self { plan, simulation, kernels, variables, budget, note, swap: None })
    }

    pub fn step(&self, place: usize) -> &'a Step<'a> {
        &self.plan.steps[place]
    }

    pub fn blocks(&self, place: usize) -> u32 {
        self.step(place).launch.grid.iter().product()
    }

    pub fn block_threads(&self, place: usize) -> u32 {
        self.step(place).launch.block.iter().product()
    }

    /// Call it before the launch's first block.
    pub fn begin(&mut self, place: usize) -> Checkpoint {
        self.simulation.fill_variables(self.step(place));
        self.checkpoint(place)
    }

    pub fn checkpoint(&mut self, place: usize) -> Checkpoint {
        self.simulation.checkpoint(self.step(place))
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.simulation.session.restore(checkpoint.clone());
    }

    /// A block runs in the turn of its own number, unless it is swapped with another.
    pub fn turn_of(&self, place: usize, block: u32) -> u32 {
        match self.swap.unwrap_or_default().map(|thread| thread / self.block_threads(place)) {
            [one, other] | [other, one] if block == one => other,
            _ => block,
        }
    }

    /// Runs the blocks that have these turns. The checks need rising numbers, so a swapped block runs alone.
    pub fn run_turns(&mut self, place: usize, turns: Range<u32>) -> Result<(), Refusal> {
        let mut next = turns.start;
        while next < turns.end {
            let first = self.turn_of(place, next);
            let follow = (1..turns.end - next)
                .take_while(|later| self.turn_of(place, next + later) == first + later);
            let count = 1 + follow.count() as u32;
            self.run(place, first..first + count, None)?;
            next += count;
        }
        Ok(())
    }

    /// Gives the block's mistakes.
    pub fn watch(
        &mut self,
        place: usize,
        block: u32,
        warp: usize,
        debugger: &mut dyn Debugger,
    ) -> Result<Vec<Finding>, Refusal> {
        self.run(place, block..block + 1, Some((warp, debugger)))
    }

    fn run(
        &mut self,
        place: usize,
        blocks: Range<u32>,
        debugger: Option<(usize, &mut dyn Debugger)>,
    ) -> Result<Vec<Finding>, Refusal> {
        let (step, threads) = (self.step(place), self.block_threads(place));
        let mut launch = self.launch(place);
        if debugger.is_some() {
            launch.budget = launch.budget.min(WATCHED_BUDGET);
        }
        let in_one_block = self.swap.filter(|[one, other]| one / threads == other / threads);
        let swapped_warps =
            in_one_block.unwrap_or_default().map(|thread| (thread % threads / 32) as usize);
        let debugger = debugger.map(|(warp, debugger)| (warp, debugger as &mut dyn Debugger));
        let (kernel, blocks) =
            (&self.kernels[place], Blocks { launch, blocks, swapped_warps, debugger });
        let findings = self.simulation.with_arguments(step, |session, arguments| {
            session.run_blocks(kernel, arguments, blocks)
        });
        findings.map_err(Refusal::cannot_tell)
    }

    fn launch(&self, place: usize) -> Launch {
        let mut launch = self.step(place).launch;
        (launch.budget, launch.caller) = (self.budget, Caller::LaunchLine);
        launch
    }

    /// Runs the whole launch, and gives the number of the last thread that writes an element.
    pub fn last_writer(&mut self, place: usize, memory: &Memory, element: usize) -> Option<u32> {
        let Area::Global(id) = memory.area else { return None };
        let (step, launch, kernel) = (self.step(place), self.launch(place), &self.kernels[place]);
        let byte = (id, element * memory.element.bytes);
        let found = self.simulation.with_arguments(step, |session, arguments| {
            session.find_writer(kernel, &launch, arguments, byte)
        });
        Some(launch.number(found.ok()??.0.thread))
    }

    /// The variables and the memory that a launch can show. `source` is the file's text.
    pub fn view(&self, place: usize, source: &str) -> View {
        let step = self.step(place);
        let mut memories = Vec::new();
        for named in self.simulation.session.named_areas(&self.kernels[place], &step.launch) {
            let kind = match named.area {
                Area::Shared(_) => MemoryKind::Shared,
                Area::Global(_) if named.is_constant => MemoryKind::Constant,
                Area::Global(_) => MemoryKind::Variable,
            };
            let described = self.variables.arrays.iter().find(|array| array.symbol == named.symbol);
            let declared = named.is_dynamic.then(|| declared_type(source, &named.name)).flatten();
            let (element, is_typed) =
                match declared.or(described.map(|array| array.element.clone())) {
                    Some(element) => (element, true),
                    None if kind == MemoryKind::Shared => {
                        (Layout::of_numbers("", Number::U32, 1), false)
                    }
                    None => continue,
                };
            let (len, width) =
                (named.bytes / element.bytes, described.and_then(|array| array.width));
            memories.push(Memory {
                area: named.area,
                name: named.name,
                kind,
                element,
                is_typed,
                len,
                width,
            });
        }
        for index in step.buffers() {
            let buffer = &self.plan.buffers[index];
            memories.push(Memory {
                area: Area::Global(self.simulation.ids[index]),
                name: buffer.name.clone(),
                kind: MemoryKind::Buffer,
                element: buffer.layout.clone(),
                is_typed: true,
                len: buffer.len,
                width: buffer.width,
            });
        }
        View { variables: self.variables.clone(), memories }
    }
}

/// The type of an `extern __shared__` array, if that is built in. No debug information has it.
fn declared_type(source: &str, name: &str) -> Option<Layout> {
    let mut types = source
        .split("__shared__")
        .skip(1)
        .filter_map(|rest| rest.split_once("[]")?.0.trim_end().strip_suffix(name))
        .map(Layout::built_in);
    // Two kernels may use one name for different types.
    let first = types.find_map(|layout| layout)?;
    types.flatten().all(|other| other == first).then_some(first)
}

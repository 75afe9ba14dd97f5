//! One launch of an exercise, and what the reference solution makes of it.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail};
use first_kernel_sim::Module;
use first_kernel_views::counted;

use super::task;
use crate::array::{Array, ReadFile};
use crate::buffer::Buffer;
use crate::description::{Constants, Line};
use crate::expect::Expectation;
use crate::plan::{Passed, Plan, Step, Variable};
use crate::report::Refusal;
use crate::session::within_the_simulators_limit;
use crate::signature::{Signature, Takes};
use crate::simulation::Simulation;
use crate::suggestion::sizes;
use crate::value::Value;

pub struct Case<'a> {
    /// It has one launch.
    pub plan: Plan<'a>,
    pub is_hidden: bool,
    /// The solution's, whose types hold for an answer in either language.
    pub signature: &'a Signature<'a>,
    /// The arguments that are one number, each with its parameter's name.
    pub numbers: Vec<(&'a str, Value)>,
    /// The buffers as the solution leaves them, and the instructions that it takes.
    pub expected: Vec<Buffer>,
    pub instructions: u64,
}

impl<'a> Case<'a> {
    pub fn new(
        written: &task::Case,
        solution: &Module,
        ptx: &str,
        signatures: &'a [Signature<'a>],
        read_file: Option<&'a ReadFile>,
    ) -> Result<Self> {
        let refused = |refusal: Refusal| anyhow!(refusal.message);
        let mut line = Line { number: 1, text: written.launch.clone() };
        let mut constants = Constants::new();
        Array::add_sides(&line, read_file, &mut constants).map_err(anyhow::Error::msg)?;
        let description = line.parse(&constants).map_err(anyhow::Error::msg)?;
        // A reader sees the line, and has no use for the arithmetic that gave its grid.
        if let (Some((_, arguments)), 0) =
            (written.launch.split_once(">>>"), description.shared_bytes)
        {
            line.text = format!(
                "{}<<<{}, {}>>>{arguments}",
                description.kernel,
                sizes(description.grid),
                sizes(description.block)
            );
        }
        let mut plan = Plan::new(std::slice::from_ref(&description), HashMap::new(), read_file);
        if !description.fills.is_empty() {
            plan.variables = Variable::all(solution, ptx);
        }
        plan.add(&line, &description, signatures).map_err(refused)?;
        within_the_simulators_limit(&plan.steps[0]).map_err(refused)?;
        if let Some(text) = written.expect.clone() {
            let expectation =
                Expectation::new(&Line { number: 2, text }, &constants, &[line], &plan)
                    .map_err(refused)?;
            plan.expectations.extend(expectation);
        }
        let Step { signature, arguments, .. } = &plan.steps[0];
        let mut numbers = Vec::new();
        for (parameter, passed) in signature.parameters.iter().zip(arguments) {
            if let (Takes::Value(layout), Passed::Value(bytes)) = (&parameter.takes, passed) {
                numbers.extend(
                    layout
                        .number()
                        .map(|number| (parameter.name.as_str(), Value::read(number, bytes))),
                );
            }
        }
        Ok(Self {
            signature,
            numbers,
            plan,
            is_hidden: written.is_hidden,
            expected: Vec::new(),
            instructions: 0,
        })
    }

    pub fn step(&self) -> &Step<'a> {
        &self.plan.steps[0]
    }

    pub fn block_threads(&self) -> u32 {
        self.step().launch.block.iter().product()
    }

    pub fn run_solution(&mut self, solution: &Module) -> Result<()> {
        let mut simulation = Simulation::with_buffers(solution, &self.plan, 0)?;
        let step = self.step();
        let outcome =
            simulation.run(&step.signature.kernel.name, step, &mut { step.launch }, |_| None)?;
        (self.expected, self.instructions) = (simulation.buffers(&self.plan), outcome.instructions);
        let unmet = self
            .plan
            .expectations
            .iter()
            .filter_map(|one| one.check(&self.plan, &self.expected, None));
        match outcome.findings.into_iter().chain(unmet).next() {
            Some(finding) => bail!("\n{finding}"),
            None => Ok(()),
        }
    }

    /// Its bytes and its threads, which order cases from the easiest to understand to the hardest.
    pub fn weight(&self) -> (usize, u64) {
        (
            self.plan.buffers.iter().map(|buffer| buffer.len * buffer.layout.bytes).sum(),
            self.step().threads(),
        )
    }

    /// Whether the solution's parameter says that a buffer is only read.
    pub fn is_input(&self, buffer: usize) -> bool {
        let mut places = self
            .step()
            .arguments
            .iter()
            .zip(&self.signature.parameters)
            .filter(|(passed, _)| **passed == Passed::Buffer(buffer))
            .peekable();
        places.peek().is_some()
            && places.all(|(_, parameter)| {
                matches!(parameter.takes, Takes::Buffer { is_const: true, .. })
            })
    }

    /// Such as "n = 10, 3 blocks of 4 threads".
    pub fn describe(&self) -> String {
        let shape = |sizes: [u32; 3], noun| match sizes {
            [x, 1, 1] => counted(x, noun),
            [x, y, 1] => format!("{x} x {y} {noun}s"),
            [x, y, z] => format!("{x} x {y} x {z} {noun}s"),
        };
        let sizes = self.numbers.iter().filter(|(_, value)| matches!(value, Value::Whole(_)));
        let (launch, sizes) = (
            self.step().launch,
            String::from_iter(sizes.map(|(name, value)| format!("{name} = {value}, "))),
        );
        format!("{sizes}{} of {}", shape(launch.grid, "block"), shape(launch.block, "thread"))
    }
}

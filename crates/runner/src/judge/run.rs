//! Runs an answer on one case, and finds what is wrong with its values.

use first_kernel_sim::{AccessKind, Finding, Module, Outcome, Target};
use first_kernel_views::touches::Touches;
use serde_json::json;

use super::case::Case;
use super::costs::FEWEST_TO_COST;
use super::evidence;
use super::task::Task;
use super::verdict::{Failure, Reason, Verdict};
use crate::buffer::{Blueprint, Buffer};
use crate::expect::{Expectation, Tolerance};
use crate::plan::Passed;
use crate::simulation::Simulation;

/// Enough for one thread to do a whole case alone, and spent in well under a second.
const BUDGET: u64 = 4_000_000;
const BUDGET_PER_BYTE: u64 = 25;
const BUDGET_PER_INSTRUCTION_OF_THE_SOLUTION: u64 = 10;

/// One case, after its launch.
pub struct Run<'a> {
    pub task: &'a Task,
    pub case: &'a Case<'a>,
    pub outcome: Outcome,
    module: &'a Module,
    budget: u64,
    /// The file's name and text.
    source: (&'a str, &'a str),
    buffers: Vec<Buffer>,
}

impl<'a> Run<'a> {
    pub fn new(
        task: &'a Task,
        case: &'a Case,
        module: &'a Module,
        source: (&'a str, &'a str),
    ) -> Result<Self, Box<Failure>> {
        let (step, bytes) = (case.step(), case.weight().0);
        let mut launch = step.launch;
        launch.budget = BUDGET
            + BUDGET_PER_BYTE * bytes as u64
            + BUDGET_PER_INSTRUCTION_OF_THE_SOLUTION * case.instructions;
        launch.trace_limit = 1 << 17;
        launch.profile = !task.limits.on_the_profile().is_empty() && bytes >= FEWEST_TO_COST;
        let refused = |error| blame(case, Failure::new(Reason::Fault, error));
        let mut simulation = Simulation::with_buffers(module, &case.plan, 0).map_err(refused)?;
        let outcome = simulation
            .run(&step.signature.kernel.name, step, &mut launch, |_| None)
            .map_err(refused)?;
        Ok(Self {
            task,
            case,
            outcome,
            module,
            budget: launch.budget,
            source,
            buffers: simulation.buffers(&case.plan),
        })
    }

    pub fn verdict(&self) -> Verdict {
        let arguments = self.case.step().buffer_arguments();
        let failure = self
            .finding(arguments.last().map(|(argument, _)| *argument))
            .or_else(|| (0..self.buffers.len()).find_map(|buffer| self.wrong_contents(buffer)))
            .or_else(|| arguments.iter().find_map(|(argument, _)| self.repeated_work(*argument)));
        self.blame(failure)
    }

    /// Most cases draw the same warning again, about other threads.
    pub fn add_new_warnings(&self, known: &mut Vec<Finding>) {
        let cause = |finding: &Finding| (finding.kind, finding.sites.first().map(|site| site.line));
        for warning in self.outcome.warnings.iter().filter(|_| !self.case.is_hidden) {
            if !known.iter().any(|earlier| cause(earlier) == cause(warning)) {
                known.push(warning.clone());
            }
        }
    }

    pub fn blame(&self, failure: Option<Failure>) -> Verdict {
        let Some(failure) = failure else { return Ok(()) };
        Err(blame(
            self.case,
            Failure { printed: evidence::first_lines(&self.outcome.printed), ..failure },
        ))
    }

    fn finding(&self, last_buffer: Option<usize>) -> Option<Failure> {
        let finding = self.outcome.findings.first()?;
        let accesses = finding.sites.iter().filter_map(|site| site.access.as_ref());
        let arguments = accesses.chain(&finding.also).filter_map(|access| match access.target {
            Some(Target::Argument(index)) => Some(index),
            _ => None,
        });
        // Of several, the last is the output, whose picture says most.
        let picture = arguments.max().or(last_buffer).and_then(|index| self.picture(index));
        Some(Failure { picture, ..Failure::of_finding(finding.kind.into(), finding) })
    }

    fn expectation(&self, buffer: usize) -> Expectation {
        let exact = Tolerance { within: 0.0, scale: 0.0 };
        Expectation::of_exercise(
            buffer,
            if self.case.is_input(buffer) { exact } else { self.task.tolerance },
        )
    }

    fn wrong_contents(&self, index: usize) -> Option<Failure> {
        let (found, wanted) = (&self.buffers[index], &self.case.expected[index]);
        if found.bytes == wanted.bytes && found.unwritten == wanted.unwritten {
            return None;
        }
        let expectation = self.expectation(index);
        let element = *expectation.wrong_elements(found, wanted).first()?;
        let mut finding = expectation.check_against(
            wanted,
            &self.case.plan,
            &self.buffers,
            Some((self.module, self.budget)),
        )?;
        let name = &found.blueprint.name;
        let mut reason = Reason::WrongResult;
        if self.case.is_input(index) {
            (reason, finding.title) = (
                Reason::InputChanged,
                format!("`{name}` is an input, but element {element} of it was changed"),
            );
        } else if found.unwritten_elements().iter().any(|gap| gap.contains(&(element as i64))) {
            (reason, finding.title) =
                (Reason::NeverWritten, format!("element {element} of `{name}` was never written"));
        }
        let argument =
            self.case.step().arguments.iter().position(|passed| *passed == Passed::Buffer(index));
        let mut accesses = self.outcome.trace.accesses.iter();
        let last_write = accesses.rfind(|access| {
            Some(&access.target) == argument.map(Target::Argument).as_ref()
                && access.kind != AccessKind::Read
        });
        let failure = Failure::of_finding(reason, &finding);
        Some(Failure {
            line: failure.line.or(last_write.and_then(|access| access.line)),
            values: Some(evidence::values(self.case, found, wanted, element)),
            picture: argument.and_then(|argument| self.picture(argument)),
            ..failure
        })
    }

    pub fn failure(
        &self,
        reason: Reason,
        title: &str,
        line: Option<u32>,
        note: &str,
        argument: usize,
    ) -> Failure {
        Failure { picture: self.picture(argument), ..self.at_line(reason, title, line, note) }
    }

    pub fn at_line(&self, reason: Reason, title: &str, line: Option<u32>, note: &str) -> Failure {
        let (file_name, source) = self.source;
        let quote = |line: u32| {
            Some(format!(
                "\n  --> {file_name}:{line}\n{line:>4} | {}",
                source.lines().nth(line as usize - 1)?
            ))
        };
        let note = if note.is_empty() { String::new() } else { format!("\n     = note: {note}") };
        let message = format!("error: {title}{}{note}", line.and_then(quote).unwrap_or_default());
        Failure { line, ..Failure::new(reason, message) }
    }

    fn buffer_of(&self, argument: usize) -> Option<usize> {
        match self.case.step().arguments.get(argument)? {
            Passed::Buffer(index) => Some(*index),
            Passed::Value(_) | Passed::Struct(..) => None,
        }
    }

    pub fn blueprint(&self, argument: usize) -> Option<&Blueprint> {
        Some(&self.case.plan.buffers[self.buffer_of(argument)?])
    }

    fn picture(&self, argument: usize) -> Option<String> {
        let (index, step) = (self.buffer_of(argument)?, self.case.step());
        let Blueprint { layout, len, .. } = &self.case.plan.buffers[index];
        let wrong = self
            .expectation(index)
            .wrong_elements(&self.buffers[index], &self.case.expected[index]);
        let touches = Touches::new(
            &self.outcome,
            step.launch,
            &Target::Argument(argument),
            layout.bytes,
            *len,
        );
        Some(touches.text(&step.signature.parameters[argument].name, |element| {
            wrong.binary_search(&(element as usize)).is_ok()
        }))
    }
}

/// Of a hidden case, only the kind of failure and the line are told.
fn blame(case: &Case, failure: Failure) -> Box<Failure> {
    if case.is_hidden {
        let message = format!(
            "error: it passes the visible cases, and fails a hidden one: {}",
            json!(failure.reason)
        );
        return Box::new(Failure {
            line: failure.line,
            case: Some("a hidden one".into()),
            ..Failure::new(failure.reason, message)
        });
    }
    Box::new(Failure {
        case: Some(case.describe()),
        launch: Some(case.step().line.text.clone()),
        ..failure
    })
}

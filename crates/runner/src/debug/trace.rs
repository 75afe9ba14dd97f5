//! One thread's lines, with the variables that each one changes. These names are in the JSON.

use std::collections::BTreeMap;
use std::fmt;

use first_kernel_compilation::Request;
use first_kernel_sim::debug::{Debugger, Line, Paused, WarpAccess};
use first_kernel_sim::{AccessKind, Finding, FindingKind, Thread};
use first_kernel_words::{commas, visible};
use serde::Serialize;

use super::Index;
use super::stage::Stage;
use super::view::{Name, Shown, View};
use crate::prepare::prepare;
use crate::report::{Refusal, Remark, Report};
use crate::{Compile, Settings, description};

const FORMAT: u32 = 1;
const MOST_STEPS: usize = 10_000;

#[derive(Serialize)]
pub struct Trace {
    format: u32,
    file: String,
    block: [u32; 3],
    thread: [u32; 3],
    /// Why there are no variables.
    note: Option<String>,
    launches: Vec<Traced>,
}

#[derive(Serialize)]
struct Traced {
    line: usize,
    text: String,
    kernel: String,
    #[serde(skip)]
    thread: String,
    steps: Vec<Step>,
    /// The thread ran more lines than are listed.
    is_cut: bool,
    findings: Vec<Remark>,
}

/// One line, or the start of a function, whose parameters are then its variables.
#[derive(Default, Serialize)]
struct Step {
    function: String,
    file: String,
    line: Option<u32>,
    text: String,
    accesses: Vec<Access>,
    variables: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    name: String,
    value: Shown,
}

#[derive(Serialize)]
struct Access {
    kind: &'static str,
    buffer: Option<String>,
    element: Option<i64>,
    /// What the element holds afterwards.
    value: Shown,
    is_refused: bool,
}

/// Traces the launches of `settings.kernels`, or all, if they have that thread. The others run too.
/// If there is no trace, the report says why.
pub fn trace<I>(
    file: &Request,
    compile: &mut Compile<I>,
    mut settings: Settings,
    block: Index,
    thread: Index,
) -> Result<(Report, Option<Trace>), I> {
    let kernels = std::mem::take(&mut settings.kernels);
    prepare(file, compile, &settings, |prepared, _| {
        let wanted = description::only(description::lines(file.source), &kernels)
            .map_err(Refusal::cannot_tell)?;
        let mut stage = Stage::new(prepared, settings.budget)?;
        let number_in = |place: usize| {
            let step = stage.step(place);
            let (block, thread) =
                (block.within(step.launch.grid)?, thread.within(step.launch.block)?);
            wanted
                .iter()
                .any(|line| line.number == step.line.number)
                .then(|| step.launch.number(Thread { block, thread }))
        };
        let numbers = Vec::from_iter((0..stage.plan.steps.len()).map(number_in));
        let Some(last) = numbers.iter().rposition(Option::is_some) else {
            return Err(Refusal::cannot_tell(format!(
                "no launch has thread {thread} of block {block}. Both count from 0"
            )));
        };
        let mut launches = Vec::new();
        for (place, number) in numbers.into_iter().enumerate().take(last + 1) {
            stage.begin(place);
            let mut turn = 0;
            if let Some(number) = number {
                launches.push(trace_launch(&mut stage, place, number, file.source)?);
                turn = number / stage.block_threads(place) + 1;
            }
            if place < last {
                stage.run_turns(place, turn..stage.blocks(place))?;
            }
        }
        Ok(Trace {
            format: FORMAT,
            file: file.file_name.into(),
            block: block.0,
            thread: thread.0,
            note: stage.note,
            launches,
        })
    })
}

fn trace_launch(
    stage: &mut Stage,
    place: usize,
    number: u32,
    source: &str,
) -> Result<Traced, Refusal> {
    let (step, threads) = (stage.step(place), stage.block_threads(place));
    let (block, warp, lane) =
        (number / threads, (number % threads / 32) as usize, (number % threads % 32) as usize);
    stage.run_turns(place, 0..block)?;
    let view = stage.view(place, source);
    let mut tracer = Tracer {
        view: &view,
        warp,
        lane,
        steps: Vec::new(),
        depth: None,
        is_running: false,
        is_cut: false,
        known: BTreeMap::new(),
    };
    let mut findings = stage.watch(place, block, warp, &mut tracer)?;
    // Only optimised code tells a legal race from a mistake.
    findings.retain(|finding: &Finding| finding.kind != FindingKind::Race);
    Ok(Traced {
        line: step.line.number,
        text: step.line.text.clone(),
        kernel: step.signature.name.clone(),
        thread: step.launch.describe(number).to_string(),
        steps: tracer.steps,
        is_cut: tracer.is_cut,
        findings: findings.iter().map(Remark::from).collect(),
    })
}

struct Tracer<'a> {
    view: &'a View,
    warp: usize,
    lane: usize,
    steps: Vec<Step>,
    /// Of the thread's last line.
    depth: Option<usize>,
    is_running: bool,
    is_cut: bool,
    /// What each variable was last seen to hold, by the depth of its call.
    known: BTreeMap<(usize, Name), Option<u64>>,
}

impl Tracer<'_> {
    fn note_changes(&mut self, now: &mut Paused) {
        let (Some(step), Some(depth)) = (self.steps.last_mut(), self.depth) else { return };
        for name in self.view.names(now.scope_of(self.lane)) {
            let bits = self.view.bits(name, self.lane, now);
            if self.known.insert((depth, name), bits).flatten() != bits && bits.is_some() {
                step.variables.push(Change {
                    name: self.view.spelling(name),
                    value: self.view.show(name, bits, self.lane, now),
                });
            }
        }
    }
}

impl Debugger for Tracer<'_> {
    fn step_starts(&mut self, line: Option<&Line>, now: &mut Paused) {
        let Some(line) = line.filter(|line| line.lanes >> self.lane & 1 != 0) else { return };
        self.is_cut |= self.steps.len() >= MOST_STEPS;
        if self.is_cut {
            return;
        }
        let step = Step { function: line.function(), file: line.file.clone(), ..Step::default() };
        let earlier_depth = self.depth.replace(line.depth);
        if earlier_depth < Some(line.depth) {
            self.known.retain(|(depth, _), _| *depth < line.depth);
            self.steps.push(Step {
                function: step.function.clone(),
                file: step.file.clone(),
                ..Step::default()
            });
        }
        if earlier_depth <= Some(line.depth) {
            self.note_changes(now);
        }
        // A warp may divide within a line, which is nothing to one thread.
        let is_unfinished = |last: &Step| {
            last.line == Some(line.number) && last.accesses.is_empty() && last.variables.is_empty()
        };
        if !self.steps.last().is_some_and(is_unfinished) {
            self.steps.push(Step {
                line: Some(line.number),
                text: line.text.trim().into(),
                ..step
            });
        }
        self.is_running = true;
    }

    fn access(&mut self, access: &WarpAccess, now: &mut Paused) {
        let is_own =
            self.is_running && access.warp == self.warp && access.lanes >> self.lane & 1 != 0;
        let Some(step) =
            self.steps.last_mut().filter(|step| is_own && step.accesses.len() < MOST_STEPS)
        else {
            return;
        };
        let kind = match access.kind {
            AccessKind::Read => "read",
            AccessKind::Write => "write",
            AccessKind::Atomic => "update",
        };
        let is_refused = access.valid >> self.lane & 1 == 0;
        let Some((place, elements)) = self.view.elements(access, self.lane) else {
            return step.accesses.extend(is_refused.then_some(Access {
                kind,
                buffer: None,
                element: None,
                value: Shown::Unset,
                is_refused,
            }));
        };
        let memory = &self.view.memories[place];
        for element in elements {
            let value = if is_refused {
                Shown::Unset
            } else {
                memory.show(&memory.bits(element as usize, now))
            };
            let access = Access {
                kind,
                buffer: Some(memory.name.clone()),
                element: Some(element),
                value,
                is_refused,
            };
            // A struct is moved a field at a time.
            step.accesses.pop_if(|last| {
                memory.element.fields.len() > 1
                    && (last.kind, &last.buffer, last.element)
                        == (kind, &access.buffer, access.element)
            });
            step.accesses.push(access);
        }
    }

    fn step_ends(&mut self, now: &mut Paused) {
        if std::mem::take(&mut self.is_running) {
            self.note_changes(now);
        }
    }
}

impl Trace {
    /// The mistakes of the traced blocks, apart from races.
    pub fn findings(&self) -> impl Iterator<Item = &Remark> {
        self.launches.iter().flat_map(|launch| &launch.findings)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::from_iter(self.note.clone());
        for launch in &self.launches {
            lines.push(format!("Line {}: {}\n{}", launch.line, launch.text, launch.thread));
            lines.push(Vec::from_iter(launch.steps.iter().map(Step::to_string)).join("\n"));
            lines.extend(
                launch
                    .is_cut
                    .then(|| format!("The trace stops after {} lines.", commas(MOST_STEPS))),
            );
            lines.extend(launch.findings.iter().map(|finding| finding.message.clone()));
        }
        f.write_str(&visible(&lines.join("\n\n")))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MARGIN: &str = "\n     |     ";
        match self.line {
            Some(line) => write!(f, "{line:>4} | {}", self.text)?,
            None => write!(f, "     | `{}` starts", self.function)?,
        }
        for Access { kind, buffer, element, value, is_refused } in &self.accesses {
            match (buffer, element) {
                (Some(name), Some(index)) if *is_refused => {
                    write!(f, "{MARGIN}cannot {kind} {name}[{index}]")?
                }
                (Some(name), Some(index)) => {
                    write!(f, "{MARGIN}{kind}s {name}[{index}] = {value}")?
                }
                _ => write!(f, "{MARGIN}cannot {kind} through this pointer")?,
            }
        }
        self.variables
            .iter()
            .try_for_each(|Change { name, value }| write!(f, "{MARGIN}{name} = {value}"))
    }
}

//! The steps around the one that a reader asks for, which the page then plays in either direction.

use std::ops::Range;

use first_kernel_compilation::Request;
use first_kernel_sim::Checkpoint;
use first_kernel_sim::debug::Area;
use serde::{Deserialize, Serialize};

use super::recorder::{Recorder, Row, Step};
use super::scout::Scout;
use super::stage::Stage;
use super::view::{MemoryKind, View};
use crate::prepare::prepare;
use crate::report::{Refusal, Report};
use crate::{Compile, Settings};

/// These two bound a recording's size, however long the block runs.
const WINDOW: usize = 1000;
pub const MOST_ELEMENTS: usize = 1024;
/// In a larger launch, the blocks after the watched one are not run.
const MOST_THREADS_TO_FINISH: u64 = 1 << 16;

#[derive(Default, Deserialize)]
pub struct Wish {
    /// A launch's place in the file.
    pub launch: usize,
    /// Its number, with x counting fastest.
    pub block: u32,
    pub warp: usize,
    /// Two threads' numbers. Their warps take each other's turns, or else their blocks do.
    pub swap: Option<[u32; 2]>,
    pub goal: Goal,
}

/// A line or a write is the first after the step `after`, or else the first of all.
#[derive(Clone, Default, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Goal {
    #[default]
    Start,
    Step {
        step: usize,
    },
    Line {
        line: u32,
        after: usize,
    },
    /// `offset` is the byte that the lane touches there.
    Mistake {
        lane: usize,
        line: u32,
        offset: Option<i64>,
    },
    /// It may lead to another warp or block.
    Write {
        memory: String,
        element: usize,
        after: Option<usize>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    pub launches: Vec<ShownLaunch>,
    pub launch: usize,
    pub block: u32,
    pub warp: usize,
    pub memories: Vec<ShownMemory>,
    pub rows: Vec<Row>,
    /// The number of the first of `steps`, and how many there are in all.
    pub first: usize,
    pub total: usize,
    pub steps: Vec<Step>,
    /// The number of the state after the block's last step. One more follows if later blocks have run.
    pub end: usize,
    /// `None` if the block never comes to the goal.
    pub goal: Option<usize>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct ShownLaunch {
    pub text: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
}

#[derive(Serialize)]
pub struct ShownMemory {
    pub name: String,
    pub kind: MemoryKind,
    pub len: usize,
    pub width: Option<usize>,
    pub elements: Vec<usize>,
}

/// If there is no recording, the report says why.
pub fn record<I>(
    file: &Request,
    compile: &mut Compile<I>,
    settings: &Settings,
    wish: Wish,
) -> Result<(Report, Option<Recording>), I> {
    prepare(file, compile, settings, |prepared, _| {
        let mut stage = Stage::new(prepared, settings.budget)?;
        let place = wish.launch.min(stage.plan.steps.len() - 1);
        for earlier in 0..place {
            stage.begin(earlier);
            stage.run_turns(earlier, 0..stage.blocks(earlier))?;
        }
        let (blocks, threads) = (stage.blocks(place), stage.block_threads(place));
        stage.swap = wish.swap.filter(|pair| pair.iter().all(|thread| thread / threads < blocks));
        let (view, start) = (stage.view(place, file.source), stage.begin(place));
        let warp = wish.warp.min(threads.div_ceil(32) as usize - 1);
        let mut session = Session {
            stage,
            view: &view,
            place,
            block: wish.block.min(blocks - 1),
            warp,
            before_block: start.clone(),
            start,
        };
        session.go_to_block()?;
        session.record(&wish.goal)
    })
}

struct Session<'a> {
    stage: Stage<'a>,
    view: &'a View,
    place: usize,
    block: u32,
    warp: usize,
    start: Checkpoint,
    before_block: Checkpoint,
}

impl<'a> Session<'a> {
    fn go_to_block(&mut self) -> Result<(), Refusal> {
        self.stage.restore(&self.start);
        self.stage.run_turns(self.place, 0..self.stage.turn_of(self.place, self.block))?;
        self.before_block = self.stage.checkpoint(self.place);
        Ok(())
    }

    fn scout<'g>(&mut self, goal: &'g Goal, window: Range<usize>) -> Result<Scout<'g>, Refusal>
    where
        'a: 'g,
    {
        let mut scout = Scout::new(self.view, goal, self.warp, window);
        self.stage.restore(&self.before_block);
        self.stage.watch(self.place, self.block, self.warp, &mut scout)?;
        Ok(scout)
    }

    fn find(&mut self, goal: &Goal) -> Result<Option<usize>, Refusal> {
        let (name, element, after) = match goal {
            Goal::Step { step } => return Ok(Some(*step)),
            Goal::Write { memory, element, after } => (memory, *element, *after),
            _ => return Ok(self.scout(goal, 0..0)?.found()),
        };
        let mut writes = self.scout(goal, 0..0)?.writes;
        let mut after = after;
        // With no step to start from, the reader asks about the final value.
        if writes.is_empty() || after.is_none() {
            let memory = self.view.memories.iter().find(|memory| memory.name == *name);
            self.stage.restore(&self.start);
            if let Some(thread) =
                memory.and_then(|memory| self.stage.last_writer(self.place, memory, element))
            {
                (self.block, after) = (thread / self.stage.block_threads(self.place), None);
                self.go_to_block()?;
                writes = self.scout(goal, 0..0)?.writes;
            }
        }
        let Some(last) = writes.len().checked_sub(1) else { return Ok(None) };
        let chosen = after
            .map_or(last, |after| writes.iter().position(|(step, _)| *step > after).unwrap_or(0));
        if writes[chosen].1 != self.warp {
            self.warp = writes[chosen].1;
            writes = self.scout(goal, 0..0)?.writes;
        }
        Ok(writes.get(chosen).map(|(step, _)| *step))
    }

    fn record(mut self, goal: &Goal) -> Result<Recording, Refusal> {
        let found = self.find(goal)?;
        let first = found.unwrap_or(0).saturating_sub(WINDOW / 2);
        let window = first..first + WINDOW;
        let scout = self.scout(goal, window.clone())?;
        if first > scout.steps {
            return self.record(&Goal::Step { step: scout.steps });
        }
        let elements = Vec::from_iter(
            (0..self.view.memories.len()).map(|place| scout.elements_to_show(place)),
        );
        let mut recorder = Recorder::new(self.view, self.warp, window.clone(), &elements);
        self.stage.restore(&self.before_block);
        let findings = self.stage.watch(self.place, self.block, self.warp, &mut recorder)?;

        let step = self.stage.step(self.place);
        let later = self.stage.turn_of(self.place, self.block) + 1..self.stage.blocks(self.place);
        let finishes = !later.is_empty() && step.threads() <= MOST_THREADS_TO_FINISH;
        if finishes && window.contains(&(scout.steps + 1)) {
            self.stage.run_turns(self.place, later)?;
            self.add_last_step(&mut recorder);
        }
        let mut notes = Vec::from_iter(self.stage.note.take());
        if findings.iter().any(|finding| finding.is_over_budget()) {
            notes.push("This block runs for too long, so the debugger has stopped it.".into());
        }
        let memories =
            self.view.memories.iter().zip(elements).map(|(memory, elements)| ShownMemory {
                name: memory.name.clone(),
                kind: memory.kind,
                len: memory.len,
                width: memory.width,
                elements,
            });
        let total = scout.steps + 1 + usize::from(finishes);
        Ok(Recording {
            launches: self
                .stage
                .plan
                .steps
                .iter()
                .map(|step| ShownLaunch {
                    text: step.line.text.clone(),
                    grid: step.launch.grid,
                    block: step.launch.block,
                })
                .collect(),
            launch: self.place,
            block: self.block,
            warp: self.warp,
            memories: memories.collect(),
            rows: recorder.rows,
            first,
            total,
            steps: recorder.steps,
            end: scout.steps,
            goal: found.map(|step| step.min(total - 1)),
            notes,
        })
    }

    /// The buffers, as the whole launch leaves them.
    fn add_last_step(&mut self, recorder: &mut Recorder) {
        let buffers = self.stage.simulation.buffers(self.stage.plan);
        let ids = &self.stage.simulation.ids;
        let changes = recorder.changes(|place, element| {
            let buffer = &buffers
                [ids.iter().position(|id| self.view.memories[place].area == Area::Global(*id))?];
            Some(
                buffer
                    .blueprint
                    .layout
                    .fields
                    .iter()
                    .map(|field| buffer.bits(element, field))
                    .collect(),
            )
        });
        let warps = recorder.steps.last().map(|step| step.warps.clone()).unwrap_or_default();
        recorder.steps.push(Step { changes, warps, ..Step::default() });
    }
}

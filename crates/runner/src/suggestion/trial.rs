//! Runs a draft on the simulator, to size its buffers and to see that it is clean.

use std::collections::HashMap;

use first_kernel_compilation::Compiled;
use first_kernel_sim::{FindingKind, Module, Target};

use super::candidates::Fill;
use super::draft::Draft;
use crate::buffer::Buffer;
use crate::checking::Checking;
use crate::description::{Constants, Line};
use crate::plan::Plan;
use crate::report::Report;
use crate::session::{self, Settings};
use crate::signature::Signature;
use crate::simulation::Simulation;

/// For one block.
const BUDGET: u64 = 4_000_000;
const MOST_ELEMENTS: usize = 1 << 21;
const MOST_GROWTHS: usize = 4;

pub struct Trials<'a> {
    pub module: &'a Module,
    pub signatures: &'a [Signature<'a>],
    /// With its sources attached.
    pub checking: Option<Compiled>,
    /// The instructions run and the elements made so far.
    pub spent: u64,
}

/// What the launches did to one buffer.
#[derive(Clone, Copy, Default)]
struct Use {
    elements_needed: usize,
    /// By the first launch that touched it.
    is_read: Option<bool>,
}

impl<'a> Trials<'a> {
    /// Sizes the draft's buffers, and fills those from `first_new` on only if they are read. Returns
    /// how many warnings it then draws, or else the title of a finding.
    pub fn settle(&mut self, draft: &mut Draft, first_new: usize) -> Result<usize, String> {
        let mut growths = 0;
        let uses = loop {
            let (uses, finding) = self.measure(&self.plan(draft)?)?;
            let Some((kind, title)) = finding else { break uses };
            // In Rust an overrun is a panic, which does not say how large the buffer should be.
            let is_a_panic = self.module.is_rust() && kind == FindingKind::AssertionFailed;
            let mut has_grown = false;
            for (buffer, used) in draft.buffers.iter_mut().zip(uses) {
                let wanted = if is_a_panic { 8 * buffer.len } else { used.elements_needed };
                if (buffer.len + 1..=MOST_ELEMENTS).contains(&wanted) {
                    (buffer.len, has_grown) = (wanted, true);
                }
            }
            growths += 1;
            if !has_grown || growths > MOST_GROWTHS {
                return Err(title);
            }
        };
        for (buffer, used) in draft.buffers.iter_mut().zip(uses).skip(first_new) {
            if used.elements_needed > 0 {
                buffer.len = used.elements_needed;
            }
            if used.is_read != Some(true) {
                buffer.fill = Fill::Zeros;
            }
        }
        self.run_as_the_reader_would(&self.plan(draft)?)
    }

    fn plan(&self, draft: &Draft) -> Result<Plan<'a>, String> {
        let lines = Vec::from_iter(draft.lines().into_iter().map(|text| Line { number: 0, text }));
        let descriptions: Vec<_> =
            lines.iter().map(|line| line.parse(&Constants::new())).collect::<Result<_, _>>()?;
        let mut plan = Plan::new(&descriptions, HashMap::new(), None);
        for (line, description) in lines.iter().zip(&descriptions) {
            plan.add(line, description, self.signatures).map_err(|refusal| refusal.message)?;
        }
        Ok(plan)
    }

    /// Also gives the first finding.
    fn measure(&mut self, plan: &Plan) -> Result<(Vec<Use>, Option<Found>), String> {
        let mut simulation = Simulation::new(self.module).map_err(|error| error.to_string())?;
        for blueprint in &plan.buffers {
            self.spent += 10 * blueprint.len as u64;
            simulation.add(&Buffer::new(blueprint.clone())).map_err(|error| error.to_string())?;
        }
        let mut uses = vec![Use::default(); plan.buffers.len()];
        for step in &plan.steps {
            let mut launch = step.launch;
            (launch.budget, launch.trace_limit) = (BUDGET, 1);
            let outcome = simulation.run(&step.signature.kernel.name, step, &mut launch, |_| None);
            let outcome = outcome.map_err(|error| error.to_string())?;
            self.spent += outcome.instructions;
            for (argument, index) in step.buffer_arguments() {
                let Some(totals) = outcome.trace.totals_of(&Target::Argument(argument)) else {
                    continue;
                };
                let needed = totals.bytes_needed.div_ceil(plan.buffers[index].layout.bytes as u64);
                let needed = usize::try_from(needed).unwrap_or(usize::MAX);
                uses[index].elements_needed = uses[index].elements_needed.max(needed);
                uses[index].is_read.get_or_insert(totals.is_read);
            }
            if let Some(finding) = outcome.findings.into_iter().next() {
                return Ok((uses, Some((finding.kind, finding.title))));
            }
        }
        Ok((uses, None))
    }

    fn run_as_the_reader_would(&mut self, plan: &Plan) -> Result<usize, String> {
        let checking = self.checking.as_ref().and_then(|build| Checking::new(build, plan).ok());
        let settings = Settings { budget: BUDGET, ..Settings::default() };
        let mut report = Report::new(String::new());
        self.spent += BUDGET;
        session::run(self.module, "", checking, plan, None, &settings, &mut report)
            .map_err(|refusal| refusal.message)?;
        match report.launches.iter().flat_map(|launch| &launch.findings).next() {
            Some(finding) => Err(finding.title.clone()),
            None => Ok(report.launches.iter().map(|launch| launch.warnings.len()).sum()),
        }
    }
}

type Found = (FindingKind, String);

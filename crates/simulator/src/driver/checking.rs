//! Repeats a kernel's first launches with its checking build, on a copy of the memory.

use std::collections::HashMap;
use std::mem::swap;
use std::sync::Arc;

use super::Device;
use crate::checking::{self, ALLOWANCE};
use crate::instance::Instance;
use crate::job::Job;
use crate::lineage::Lineage;
use crate::memory::{Bytes, Memory, Written};
use crate::run::{Finished, run};
use crate::{Launch, Outcome, decode, names};

/// Later launches of a kernel seldom do anything new.
const MOST_LAUNCHES: u64 = 8;
const MOST_COPIED_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct Repeats {
    by_kernel: HashMap<String, u64>,
    /// The instructions that all of them have taken from the allowance.
    spent: u64,
}

/// The buffers that a launch may write, as it finds them.
pub struct Before(Vec<(u64, Box<dyn Bytes>, Written)>);

impl Before {
    fn swap(&mut self, memory: &mut Memory) {
        for (base, bytes, written) in &mut self.0 {
            if let Some(buffer) = memory.get_mut(*base) {
                swap(&mut buffer.bytes, bytes);
                swap(&mut buffer.written, written);
            }
        }
    }
}

impl Device {
    pub(super) fn load_checking_build(
        &mut self,
        ptx: &str,
        optimised: &Instance,
    ) -> Option<Box<Instance>> {
        let program = decode::decode(ptx).ok()?;
        let mut placed = Vec::new();
        for global in program.globals.iter().filter(|global| names::is_readers(&global.name)) {
            let mut known = optimised.program.globals.iter().zip(&optimised.variables);
            // One that the optimiser has removed is the checking build's alone.
            if let Some((same, base)) = known.find(|(known, _)| known.name == global.name) {
                placed.push((global.name.clone(), (same.bytes == global.bytes).then_some(*base)?));
            }
        }
        // A function's address in memory would mean another function to the other build.
        let has_addresses = !program.pointed_to.is_empty();
        if has_addresses && !optimised.program.pointed_to.is_empty() {
            return None;
        }
        Instance::placed(Arc::new(program), &mut self.memory, &placed).ok().map(Box::new)
    }

    /// `None` if this launch is not to be repeated.
    pub(super) fn prepare_to_repeat(&mut self, job: &Job) -> Option<Before> {
        job.instance.checking.as_ref()?;
        let count = self.repeats.by_kernel.entry(job.kernel.name.clone()).or_default();
        *count += 1;
        if *count > MOST_LAUNCHES {
            return None;
        }
        let mut bases = Vec::from_iter(self.memory.live());
        if !job.kernel.stores.has(Lineage::UNKNOWN) {
            let words = job.arguments.iter().flat_map(|bytes| bytes.as_chunks().0);
            let mut reached = job.instance.variables.clone();
            reached.extend(words.filter_map(|&word| self.memory.nearest(u64::from_le_bytes(word))));
            bases.retain(|base| reached.contains(base));
        }
        let lengths = bases.iter().filter_map(|&base| Some(self.memory.get(base)?.len));
        if lengths.sum::<usize>() > MOST_COPIED_BYTES {
            self.say_it_stopped("at once", job);
            return None;
        }
        let copy = |base| {
            let buffer = self.memory.get_mut(base)?;
            let bytes: Box<dyn Bytes> = Box::new(buffer.data().to_vec());
            Some((base, bytes, buffer.written.clone()))
        };
        Some(Before(bases.into_iter().filter_map(copy).collect()))
    }

    /// Replaces the optimised build's findings, if the optimiser has hidden or moved the first mistake.
    pub(super) fn repeat(&mut self, job: &Job, mut before: Before, finished: &mut Finished) {
        let Some(instance) = job.instance.checking.as_deref() else { return };
        let Some(kernel) = checking::namesake(&instance.program.kernels, job.kernel) else {
            return;
        };
        let mut optimised = Outcome::of(finished);
        // A program's launches are often large, and its time is estimated without this.
        optimised.instructions = optimised.instructions.min(2 * ALLOWANCE);
        let share = (ALLOWANCE - self.repeats.spent) / 2;
        let launch =
            checking::launch(Launch { shows_progress: false, ..job.launch }, &optimised, share);
        before.swap(&mut self.memory);
        let repeated = run(&Job { instance, kernel, launch, ..*job }, &mut self.memory, None);
        before.swap(&mut self.memory);

        let mut outcome = Outcome::of(&repeated);
        self.repeats.spent += outcome.instructions.min(share);
        let stop = checking::early_stop(&outcome, &launch);
        checking::keep_what_is_new(&mut outcome, &optimised);
        if !outcome.findings.is_empty() {
            finished.findings = outcome.findings;
        } else if let Some(stop) = stop.filter(|_| finished.findings.is_empty()) {
            self.say_it_stopped(&stop, job);
        }
    }

    fn say_it_stopped(&mut self, stop: &str, job: &Job) {
        let name = names::short_name(&job.kernel.name);
        let note = format!(
            "note: kernel `{name}` is large, so the extra checks for uninitialised variables and \
             overflow stopped {stop}. The other checks cover all of it"
        );
        if self.repeats.by_kernel[&job.kernel.name] == 1 {
            self.tell_once("the checking build stopped".into(), note);
        }
    }
}

impl Outcome {
    /// As much as the two builds are compared by.
    fn of(finished: &Finished) -> Self {
        Self {
            findings: finished.findings.clone(),
            warnings: finished.warnings.clone(),
            printed: String::new(),
            trace: Default::default(),
            unwritten: Vec::new(),
            instructions: finished.ran.instructions,
            blocks_not_run: finished.ran.blocks_not_run,
            profile: None,
        }
    }
}

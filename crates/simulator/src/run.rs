//! Runs one launch under every check.

use first_kernel_profile::Profile;

use crate::checks::{Checks, Observer};
use crate::job::Job;
use crate::machine::{Machine, Ran};
use crate::memory::Memory;
use crate::meter::Meter;
use crate::report::{self, Finding};

pub struct Finished {
    pub findings: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub ran: Ran,
    pub profile: Option<Profile>,
}

pub fn run(job: &Job, memory: &mut Memory, extra: Option<&mut dyn Observer>) -> Finished {
    job.label_buffers(memory);
    let mut checks = Checks::new(job, memory, extra);
    let mut meter = job.launch.profile.then(|| Meter::new(job));
    let ran =
        Machine::new(job, memory, &mut checks, meter.as_mut()).run(0..job.launch.blocks() as u32);
    let (findings, warnings) = report::conclude(checks.log, job, memory);
    // A launch with a mistake may have stopped anywhere, so its counts would mislead.
    let profile = meter.filter(|_| findings.is_empty()).map(|meter| meter.finish(job));
    Finished { findings, warnings, ran, profile }
}

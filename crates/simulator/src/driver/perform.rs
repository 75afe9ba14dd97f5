//! Runs one of a stream's items, and prints what it finds.

use std::io::Write;
use std::time::Instant;

use super::footprint::Footprint;
use super::journal::{self, StoreCounter};
use super::streams::Item;
use super::transfer::From;
use super::work::Work;
use super::{Code, Device, Status, how_to_raise_budget, tell};
use crate::checks::Observer;
use crate::job::Job;
use crate::run::run;
use crate::{Finding, Launch, names};

impl Device {
    pub(super) fn perform(&mut self, item: &Item) -> Status {
        let mut footprint = Footprint::default();
        let (what, mut findings) = match &*item.work {
            Work::Launch { instance, kernel, launch, arguments, view_bytes } => {
                let kernel = &instance.program.kernels[*kernel];
                let launch = Launch { profile: self.profiles.are_wanted(), ..*launch };
                let job = Job { instance, kernel, launch, arguments, view_bytes };
                let findings = self.run_job(&job, &mut footprint);
                (format!("kernel `{}`", names::short_name(&kernel.name)), findings)
            }
            Work::Transfer(transfer) => {
                if let From::Captured(bytes) = &transfer.from {
                    self.held_for_uploads -= bytes.len();
                }
                let finding = transfer.run(&mut self.memory, &mut footprint).err();
                ("a copy".into(), Vec::from_iter(finding.map(|finding| *finding)))
            }
            Work::HostFunction(function) => {
                // Being in the stream, it may change what a later upload takes.
                self.memory.touch_pinned();
                return function.call();
            }
            Work::Free(address) => {
                self.dying.remove(address);
                self.memory.free(*address);
                return Ok(());
            }
            Work::Mark(reached) => {
                reached.get_or_init(Instant::now);
                return Ok(());
            }
        };
        if self.streams.are_several() {
            findings.extend(self.history.add(footprint, what, item, &self.memory));
        }
        report(findings, self.budget)
    }

    /// Prints the kernel's output and warnings, and returns its errors.
    fn run_job(&mut self, job: &Job, footprint: &mut Footprint) -> Vec<Finding> {
        let observer = self.streams.are_several().then_some(footprint as &mut dyn Observer);
        let finished = match journal::is_kept() {
            true => run(job, &mut self.memory, Some(&mut StoreCounter(observer))),
            false => run(job, &mut self.memory, observer),
        };
        if !finished.ran.printed.is_empty() {
            let mut stdout = std::io::stdout().lock();
            let _ = stdout.write_all(&finished.ran.printed);
            let _ = stdout.flush();
        }
        if let Some(profile) = &finished.profile {
            self.profiles.add(profile);
        }
        for warning in finished.warnings {
            let place = warning.sites.first().map(|site| site.line.unwrap_or(site.ptx_line));
            self.tell_once(format!("{} {place:?}", warning.title), format_args!("{warning}\n"));
            journal::note_warning(warning);
        }
        finished.findings
    }
}

fn report(mut findings: Vec<Finding>, budget: u64) -> Status {
    for finding in &mut findings {
        finding.offer_larger_budget(&how_to_raise_budget(budget));
        tell(format_args!("{finding}\n"));
    }
    // A GPU would have stopped at the first fault that it can see.
    let mut codes = findings.iter().map(|finding| Code::from(finding.kind));
    codes.clone().find(|&code| code != Code::LAUNCH_FAILED).or(codes.next()).map_or(Ok(()), Err)
}

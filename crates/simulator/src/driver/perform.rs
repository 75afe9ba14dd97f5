//! Runs one of a stream's items, and prints what it finds.

use std::time::Instant;

use super::footprint::Footprint;
use super::journal::{self, StoreCounter};
use super::streams::Item;
use super::transfer::{From, To};
use super::work::Work;
use super::writers::Stores;
use super::{Code, Device, Status, how_to_raise_budget, process, runtime};
use crate::checks::Observer;
use crate::job::Job;
use crate::run::run;
use crate::{Finding, FindingKind, Launch, names};

impl Device {
    pub(super) fn perform(&mut self, item: &Item) -> Status {
        let mut footprint = Footprint::default();
        let (what, mut findings) = match &*item.work {
            Work::Launch { instance, kernel, launch, arguments, view_bytes } => {
                let kernel = &instance.program.kernels[*kernel];
                let launch = Launch { profile: self.profiles.are_wanted(), ..*launch };
                let job = Job { instance, kernel, launch, arguments, view_bytes };
                let findings = self.run_job(&job, item, &mut footprint);
                (format!("kernel `{}`", names::short_name(&kernel.name)), findings)
            }
            Work::Transfer(transfer) => {
                if let From::Captured(bytes) = &transfer.from {
                    self.held_for_uploads -= bytes.len();
                }
                let finding = match runtime::is_on() {
                    true => self.run_watched_transfer(transfer, item, &mut footprint),
                    false => transfer.run(&mut self.memory, &mut footprint).err(),
                };
                if let (From::Known(address), To::Ordinary(host)) = (&transfer.from, transfer.to) {
                    self.writers.add_download(
                        *address,
                        host.address() as usize,
                        transfer.len,
                        &mut self.memory,
                    );
                }
                ("a copy".into(), Vec::from_iter(finding.map(|finding| *finding)))
            }
            Work::HostFunction(function) => {
                // Being in the stream, it may change what a later upload takes.
                self.memory.touch_pinned();
                self.memory.write_back();
                return function.call().map(drop);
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
        if self.keeps_history() {
            findings.extend(self.history.add(footprint, what, item, &self.memory));
        }
        self.report(findings, item)
    }

    /// Whether anything could race with an item: another stream, or a host whose accesses are seen.
    fn keeps_history(&mut self) -> bool {
        self.streams.are_several() || runtime::is_on() && self.memory.on_host().next().is_some()
    }

    /// Prints the kernel's output and warnings, and returns its errors.
    fn run_job(&mut self, job: &Job, item: &Item, footprint: &mut Footprint) -> Vec<Finding> {
        self.runtime.note_elements(job);
        self.runtime.stop_if_out_of_memory();
        let (versions, before) = (self.versions(), self.prepare_to_repeat(job));
        let observer = self.keeps_history().then_some(footprint as &mut dyn Observer);
        let mut finished = if process::is_remote() {
            let mut timer = self.pace.timer(job, &item.issuer);
            timer.next = observer;
            run(job, &mut self.memory, Some(&mut timer))
        } else if journal::is_kept() {
            run(job, &mut self.memory, Some(&mut StoreCounter(observer)))
        } else {
            let mut stores = Stores::new(observer);
            let finished = run(job, &mut self.memory, Some(&mut stores));
            self.writers.add_launch(job, stores, &self.memory);
            finished
        };
        if let Some(before) = before {
            self.repeat(job, before, &mut finished);
        }
        self.runtime.add_output(&finished.ran.printed, &item.issuer);
        if let Some(profile) = &finished.profile {
            self.profiles.add(profile);
        }
        for warning in finished.warnings {
            let place = warning.sites.first().map(|site| site.line.unwrap_or(site.ptx_line));
            self.tell_once(format!("{} {place:?}", warning.title), format_args!("{warning}\n"));
            journal::note_warning(warning);
        }
        for finding in &mut finished.findings {
            self.add_host_cause(finding, job);
        }
        self.put_off(&mut finished.findings, job, &item.issuer, versions);
        finished.findings
    }

    fn report(&mut self, findings: Vec<Finding>, item: &Item) -> Status {
        // A GPU would have stopped at the first fault that it can see.
        let mut codes = findings.iter().map(|finding| Code::from(finding.kind));
        let code = codes.clone().find(|&code| code != Code::LAUNCH_FAILED).or(codes.next());
        // A C++ program goes on after a mistake that a GPU would not notice.
        let is_silent = |finding: &Finding| {
            Code::from(finding.kind) == Code::LAUNCH_FAILED
                && !matches!(finding.kind, FindingKind::Trap | FindingKind::BarrierMismatch)
        };
        let code = code.filter(|_| !(runtime::is_on() && findings.iter().all(is_silent)));
        for mut finding in findings {
            finding.offer_larger_budget(&how_to_raise_budget(self.budget));
            let is_launch = matches!(*item.work, Work::Launch { .. });
            let deed = if is_launch { "it is launched here" } else { "the copy is queued here" };
            finding.add_line(&item.issuer, deed);
            self.runtime.tell(&finding);
        }
        code.map_or(Ok(()), Err)
    }
}

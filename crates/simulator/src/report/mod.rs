//! From the checks' log to findings: one for each cause, in words.

mod access;
mod bounds;
mod causes;
mod finding;
mod halt;
mod harm;
mod layout;
mod race;
mod rules;
mod undefined;
mod usage;

pub use finding::{Access, Finding, FindingKind, Site};

use crate::checks::{Entry, Halt, Log, Problem, Region, Touch};
use crate::help::Help;
use crate::job::Job;
use crate::memory::Memory;
use crate::names;
use crate::program::{Pc, Program};
use crate::source::Place;

const MAX_FINDINGS: usize = 20;

/// The errors, then the warnings.
pub(crate) fn conclude(mut log: Log, job: &Job, memory: &Memory) -> (Vec<Finding>, Vec<Finding>) {
    let reporter = Reporter { job, program: &job.instance.program, memory };
    let entries = log.take_entries().into_iter();
    let entries = Vec::from_iter(entries.filter_map(|entry| reporter.weigh(entry)));
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    if entries.iter().all(|entry| entry.problem != Problem::Overwritten) {
        warnings.extend(reporter.aliased_shared());
    }
    for cause in causes::group(&entries, reporter.program) {
        let list = if cause[0].problem.is_warning() { &mut warnings } else { &mut errors };
        if list.len() < MAX_FINDINGS {
            list.push(reporter.explain(&cause));
        }
    }
    // Threads that wait for one that has aborted are stuck through no fault of their own.
    let is_stuck = |halt: &Halt| {
        matches!(
            halt,
            Halt::Endless(_)
                | Halt::WaitsForLaterBlock(_)
                | Halt::StillRunning(_)
                | Halt::Deadlock(_)
        )
    };
    let halt = log.halt.as_ref().filter(|halt| !(log.has_aborted() && is_stuck(halt)));
    errors.extend(halt.map(|halt| reporter.explain_halt(halt)));
    (errors, warnings)
}

/// A line of the kernel, with the thread's name before `deed`.
pub(crate) fn site(job: &Job, memory: &Memory, touch: &Touch, deed: &str) -> Site {
    Reporter { job, program: &job.instance.program, memory }.access_site(touch, deed)
}

struct Reporter<'a> {
    job: &'a Job<'a>,
    program: &'a Program,
    memory: &'a Memory,
}

impl Reporter<'_> {
    fn explain(&self, cause: &[&Entry]) -> Finding {
        let entry = cause[0];
        let mut finding = match entry.problem {
            Problem::BeforeStart
            | Problem::PastEnd
            | Problem::WriteOutsideView
            | Problem::ReadOutsideView => self.out_of_bounds(&entry.touch),
            Problem::Misaligned => self.misaligned(&entry.touch),
            Problem::Freed => self.freed(&entry.touch),
            Problem::WildPointer => self.wild_pointer(&entry.touch),
            Problem::ReadOnly => self.read_only(&entry.touch),
            Problem::Undefined(_) => self.undefined(entry),
            Problem::Broken(rule) => self.broken_rule(entry, rule),
            Problem::Race
            | Problem::ForgottenBlock
            | Problem::SeveralWinners
            | Problem::SameValue
            | Problem::SameConstant
            | Problem::TestedValue => self.race(cause),
            Problem::Overwritten => self.overwritten(entry),
            Problem::UnfilledConstant => self.unfilled_constant(entry),
            Problem::Assert => self.failed_assertion(entry),
            Problem::Trap => self.trap(entry),
            Problem::SkippedBarrier => self.skipped_barrier(entry),
            Problem::PrintFormat => self.print_format(entry),
        };
        finding.is_warning = entry.problem.is_warning();
        finding.threads = entry.threads;
        let alike = cause.iter().filter(|other| other.problem.is_warning() == finding.is_warning);
        finding.culprits = alike.flat_map(|entry| entry.culprits()).collect();
        if !entry.problem.is_race() && entry.problem != Problem::Overwritten {
            self.add_other_buffers(&mut finding, cause);
        }
        if entry.threads > 1 {
            let others = counted(entry.threads - 1, "other thread");
            finding.notes.push(format!("{others} did the same"));
        }
        finding
    }

    fn finding(&self, kind: FindingKind, what: &str, sites: Vec<Site>, help: Help) -> Finding {
        let title = format!("{what} in kernel `{}`", names::short_name(&self.job.kernel.name));
        let help = help.words(self.job.kernel.is_rust, self.job.launch.caller);
        Finding { sites, ..Finding::new(kind, title, help) }
    }

    /// `deed` is what follows the thread's name.
    fn site(&self, pc: Pc, thread: u32, deed: &str) -> Site {
        let Place { file, line, ptx_line, .. } = self.place(pc);
        let passage = self.program.sources.passage(file, line);
        let name = passage.map(|passage| &*passage.file).or(self.program.sources.name(file));
        Site {
            file: name.unwrap_or_default().into(),
            line: (line != 0).then_some(line),
            ptx_line,
            thread: self.job.launch.thread(thread),
            text: format!("{} {deed}", self.job.launch.describe(thread)),
            access: None,
            passage: passage.cloned(),
        }
    }

    fn place(&self, pc: Pc) -> Place {
        self.program.code[pc as usize].place
    }

    fn are_on_one_line(&self, a: Pc, b: Pc) -> bool {
        causes::line_of(self.program, a) == causes::line_of(self.program, b)
    }

    fn name(&self, region: Region) -> String {
        match region {
            Region::Global(base) | Region::Freed(base) => self
                .memory
                .get(base)
                .and_then(|buffer| buffer.label.clone())
                .unwrap_or_else(|| "a device buffer".into()),
            Region::Shared(index) => {
                format!("the shared array `{}`", self.program.shared_name(index, self.job.kernel))
            }
            Region::Argument(index) => self.job.kernel.parameter_label(index),
            Region::View(index) => format!("the view {}", self.job.kernel.parameter_label(index)),
            Region::Local(Some(_)) => "a local array".into(),
            Region::Local(None) => "the thread's local memory".into(),
            Region::Nowhere => "no buffer".into(),
        }
    }
}

pub(crate) fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

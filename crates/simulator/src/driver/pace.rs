//! Under `first-kernel exec`, says early that a job is large, and stops one that is too large.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use first_kernel_words::{commas, counted};

use super::process::{self, Origin};
use super::verdict::Verdict;
use super::{budget, tell};
use crate::checks::{Access, Event, Observer};
use crate::job::Job;
use crate::{Finding, FindingKind, names};

/// A launch is timed for this long before its whole time is estimated, and before it is stopped.
const TRIAL: Duration = Duration::from_millis(800);
const LONG_TRIAL: Duration = Duration::from_secs(3);
const SLOW: Duration = Duration::from_secs(10);
const LIMIT: Duration = Duration::from_secs(600);
const SHRINK: &str =
    "make the problem smaller. The simulator finds the same mistakes in a few thousand elements";

#[derive(Default)]
pub struct Pace {
    /// For each kernel, its launches and their time.
    kernels: HashMap<String, (u64, Duration)>,
    has_warned: bool,
    last_line: Option<Instant>,
}

/// Follows one launch, and passes everything on.
pub struct Timer<'a, 'o> {
    pub next: Option<&'a mut (dyn Observer + 'o)>,
    pace: &'a mut Pace,
    job: &'a Job<'a>,
    issuer: &'a Origin,
    start: Instant,
}

impl Pace {
    pub fn timer<'a, 'o>(&'a mut self, job: &'a Job, issuer: &'a Origin) -> Timer<'a, 'o> {
        self.kernels.entry(job.kernel.name.clone()).or_default().0 += 1;
        Timer { next: None, pace: self, job, issuer, start: Instant::now() }
    }
}

impl Timer<'_, '_> {
    fn look(&mut self, blocks_done: u64) {
        let (elapsed, blocks) = (self.start.elapsed(), self.job.launch.blocks());
        let (launches, earlier) = self.pace.kernels[&self.job.kernel.name];
        if elapsed + earlier < TRIAL {
            return;
        }
        let whole = elapsed.mul_f64(blocks as f64 / blocks_done.max(1) as f64);
        let name = || names::short_name(&self.job.kernel.name);
        if elapsed > LONG_TRIAL && whole > LIMIT && !budget::is_set() {
            let title = format!("kernel `{}` would run for about {}", name(), in_words(whole));
            let mut finding = self.finding(title);
            finding.notes.push(format!(
                "the limit is {}. To run it anyway, {}",
                in_words(LIMIT),
                budget::how_to_raise_budget(self.job.launch.budget)
            ));
            tell(format_args!("\n{finding}\n"));
            Verdict::CannotTell.record();
            process::stop(2);
        }
        if !self.pace.has_warned && (elapsed > TRIAL && whole > SLOW || earlier > SLOW / 2) {
            let title = match earlier > SLOW / 2 {
                true => format!(
                    "kernel `{}` has run {}, and taken {} in all",
                    name(),
                    counted(launches - 1, "time"),
                    in_words(earlier)
                ),
                false => format!("kernel `{}` will run for about {}", name(), in_words(whole)),
            };
            tell(format_args!("{}\n", self.finding(title + " on the simulator").as_note()));
            (self.pace.has_warned, self.pace.last_line) = (true, Some(Instant::now()));
        }
        // On a terminal, a long launch shows its own progress.
        let is_shown = elapsed > TRIAL && std::io::stderr().is_terminal();
        if self.pace.last_line.is_some_and(|last| last.elapsed() > SLOW) && !is_shown {
            self.pace.last_line = Some(Instant::now());
            let [block, blocks] = [blocks_done + 1, blocks].map(commas);
            tell(format_args!(
                "simulating `{}`: launch {launches}, block {block} of {blocks}",
                name()
            ));
        }
    }

    fn finding(&self, title: String) -> Finding {
        let mut finding = Finding::new(FindingKind::NotSimulated, title, SHRINK);
        let threads = self.job.launch.blocks() * u64::from(self.job.launch.block_threads());
        let size = format!("this launch has {}", counted(threads, "thread"));
        if !finding.add_line(self.issuer, &size) {
            finding.notes.push(size);
        }
        finding
    }
}

impl Observer for Timer<'_, '_> {
    fn access(&mut self, access: &Access) {
        if let Some(next) = &mut self.next {
            next.access(access);
        }
    }

    fn event(&mut self, event: Event) {
        if let Event::Block { first_thread } = event {
            self.look((first_thread / self.job.launch.block_threads()).into());
        }
    }
}

impl Drop for Timer<'_, '_> {
    fn drop(&mut self) {
        if let Some((_, time)) = self.pace.kernels.get_mut(&self.job.kernel.name) {
            *time += self.start.elapsed();
        }
    }
}

fn in_words(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..120 => counted(seconds, "second"),
        seconds @ ..7200 => counted(seconds / 60, "minute"),
        seconds => counted(seconds / 3600, "hour"),
    }
}

//! Runs a plan's launches in order, until one fails.

use first_kernel_sim::{Caller, FindingKind, Launch, Module, Target};
use first_kernel_views::launch::Frame;
use first_kernel_views::{commas, counted, listed};

use super::array::ReadFile;
use super::buffer::Buffer;
use super::checking::Checking;
use super::picture;
use super::plan::{Plan, Step};
use super::profile::Profiles;
use super::report::{Kind, LaunchReport, Refusal, Remark, Report, Verdict};
use super::simulation::{Simulation, was_cut_short};

/// The simulator would take minutes over more.
const MAX_SIMULATED_THREADS: u64 = 1 << 26;
/// Past either of these, a launch goes to a GPU without a check.
const MAX_CHECKED_THREADS: u64 = 1 << 21;
const MAX_CHECKED_BYTES: usize = 32 << 20;
/// The warp-wide accesses that a picture draws on.
const TRACE_LIMIT: usize = 4000;
/// Of a larger launch, only the threads that the picture shows are traced.
const MAX_TRACED_THREADS: u64 = 4096;

#[derive(Default)]
pub struct Settings {
    /// Only the launch lines of these kernels are run, unless there are none.
    pub kernels: Vec<String>,
    pub budget: u64,
    /// How the reader gets a larger budget, such as "set LIMIT=9".
    pub larger_budget: String,
    pub wants_profile: bool,
    pub frame: Frame,
    /// A picture comes as grids for a page to draw, and not as text.
    pub wants_grids: bool,
    /// `None` where there are no files.
    pub read_file: Option<Box<ReadFile>>,
}

/// A card that runs each launch after the simulator has checked it. Buffers go by their places in the plan.
pub trait Gpu {
    /// Makes the next buffer.
    fn upload(&mut self, bytes: &[u8]) -> Result<(), Remark>;
    /// Waits for the launch. What the kernel prints goes to `printed`.
    fn launch(&mut self, ptx: &str, step: &Step, printed: &mut String) -> Result<(), Remark>;
    fn download(&mut self, buffer: usize) -> Result<Vec<u8>, Remark>;
}

struct Session<'a, 'g> {
    plan: &'a Plan<'a>,
    ptx: &'a str,
    settings: &'a Settings,
    optimised: Simulation,
    checking: Option<Checking>,
    gpu: Option<&'g mut dyn Gpu>,
    /// The GPU has run a launch that the simulator has not, so their variables may differ.
    is_behind: bool,
    /// Those of the launches so far.
    buffers: Vec<Buffer>,
}

pub fn run(
    module: &Module,
    ptx: &str,
    checking: Option<Checking>,
    plan: &Plan,
    gpu: Option<&mut dyn Gpu>,
    settings: &Settings,
    report: &mut Report,
) -> Result<(), Refusal> {
    if gpu.is_none() {
        plan.steps.iter().try_for_each(within_the_simulators_limit)?;
    }
    let optimised = Simulation::new(module).map_err(Refusal::of_module)?;
    let mut session = Session {
        plan,
        ptx,
        settings,
        optimised,
        checking,
        gpu,
        is_behind: false,
        buffers: Vec::new(),
    };
    let mut profiles = Profiles::default();
    for (place, step) in plan.steps.iter().enumerate() {
        let mut launch = LaunchReport::new(step);
        if let Err(failure) = session.launch(place, &mut launch) {
            launch.findings.push(failure);
        }
        if launch.findings.is_empty() {
            let is_simulated =
                launch.checked && report.launches.iter().all(|earlier| earlier.checked);
            let simulated = is_simulated.then_some((module, settings.budget));
            for expectation in plan.expectations.iter().filter(|one| one.after == place) {
                let finding = expectation.check(plan, &session.buffers, simulated);
                launch.findings.extend(finding.as_ref().map(Remark::from));
            }
        }
        profiles.add(launch.line, launch.profile.take());
        report.verdict = launch.verdict();
        report.launches.push(launch);
        if report.verdict != Verdict::Clean {
            break;
        }
    }
    report.profile = settings.wants_profile.then_some(profiles);
    report.note = report.note.take().or(session.checking.and_then(|build| build.note()));
    report.buffers = session.buffers;
    report.reached_the_last_launch = report.launches.len() == plan.steps.len();
    report.expectations = plan.expectations.len();
    Ok(())
}

impl Session<'_, '_> {
    fn launch(&mut self, place: usize, report: &mut LaunchReport) -> Result<(), Remark> {
        let step = &self.plan.steps[place];
        self.make_buffers(step)?;
        report.has_run = self.gpu.is_none();
        report.note = self.reason_to_skip_the_check(step);
        if report.note.is_none() {
            self.check(place, report)?;
        }
        if let Some(checking) = self.checking.as_mut().filter(|_| !report.checked) {
            checking.skip();
        }
        if report.checked && report.findings.is_empty() {
            report.findings = never_written(self.plan, place, &self.buffers);
        }
        if report.findings.is_empty() {
            self.launch_on_the_gpu(step, report)?;
        }
        Ok(())
    }

    /// Adds those that no earlier launch has made.
    fn make_buffers(&mut self, step: &Step) -> Result<(), Remark> {
        for index in step.buffers() {
            if index == self.buffers.len() {
                let buffer = Buffer::new(self.plan.buffers[index].clone());
                self.optimised.add(&buffer).map_err(Remark::cannot_run)?;
                if let Some(gpu) = &mut self.gpu {
                    gpu.upload(&buffer.bytes)?;
                }
                self.buffers.push(buffer);
            }
        }
        if let Some(checking) = &mut self.checking {
            checking.catch_up(&self.buffers).map_err(Remark::cannot_run)?;
        }
        Ok(())
    }

    /// The buffers that a launch may change. A variable can point into any earlier one.
    fn reachable(&self, step: &Step) -> Vec<usize> {
        let is_reachable =
            |index: &usize| self.optimised.session.has_variables() || step.passes(*index);
        (0..self.buffers.len()).filter(is_reachable).collect()
    }

    fn reason_to_skip_the_check(&self, step: &Step) -> Option<String> {
        self.gpu.as_ref()?;
        if self.is_behind && self.optimised.session.has_variables() {
            let reason = "because an unchecked launch may have changed its `__device__` variables";
            return Some(format!("Not checked on the simulator, {reason}."));
        }
        let sizes = step.buffers().into_iter().map(|index| self.buffers[index].bytes.len());
        (step.threads() > MAX_CHECKED_THREADS || sizes.sum::<usize>() > MAX_CHECKED_BYTES).then(
            || {
                format!(
                    "Not checked on the simulator, because it has over {} threads or {} MiB.",
                    commas(MAX_CHECKED_THREADS),
                    MAX_CHECKED_BYTES >> 20
                )
            },
        )
    }

    fn check(&mut self, place: usize, report: &mut LaunchReport) -> Result<(), Remark> {
        let step = &self.plan.steps[place];
        let mut launch = self.launch_for(step);
        let frame = self.settings.frame;
        let outcome =
            self.optimised.run(&step.signature.kernel.name, step, &mut launch, |_| Some(frame));
        let mut outcome = outcome.map_err(Remark::cannot_run)?;
        for index in self.reachable(step) {
            self.optimised.read(index, &mut self.buffers[index]);
        }
        if let [only] = &outcome.findings[..]
            && only.kind == FindingKind::NotSimulated
            && self.gpu.is_some()
        {
            report.note =
                Some(format!("Not checked on the simulator, which lacks {}.", only.title));
            return Ok(());
        }
        for (argument, index) in step.buffer_arguments() {
            let totals = outcome.trace.totals_of(&Target::Argument(argument));
            self.buffers[index].is_changed |= totals.is_some_and(|all| all.first_write.is_some());
        }
        let plain = self.launch_for(step);
        let checking = self.checking.as_mut();
        if let Some(found) =
            checking.and_then(|build| build.run((place, step), plain, frame, &outcome))
        {
            let printed = outcome.printed;
            (outcome, launch) = found;
            outcome.printed = printed;
        }
        match ((!was_cut_short(&outcome)).then_some(launch), self.settings.wants_grids) {
            (Some(launch), true) => {
                report.grids = Some(picture::grids(step, launch, &outcome, &self.buffers, frame))
            }
            (Some(launch), false) => {
                report.picture = picture::text(step, launch, &outcome, &self.buffers, frame)
            }
            (None, _) => {}
        }
        for finding in &mut outcome.findings {
            finding.offer_larger_budget(&self.settings.larger_budget);
        }
        report.checked = true;
        report.findings = outcome.findings.iter().map(Remark::from).collect();
        report.warnings = outcome.warnings.iter().map(Remark::from).collect();
        report.printed = outcome.printed;
        report.profile = outcome.profile;
        Ok(())
    }

    fn launch_for(&self, step: &Step) -> Launch {
        let mut launch = step.launch;
        launch.caller = Caller::LaunchLine;
        launch.budget = self.settings.budget;
        launch.profile = self.settings.wants_profile;
        launch.shows_progress = true;
        launch.trace_limit = TRACE_LIMIT;
        launch.trace_near = (step.threads() > MAX_TRACED_THREADS).then_some([0, 0]);
        launch
    }

    fn launch_on_the_gpu(&mut self, step: &Step, report: &mut LaunchReport) -> Result<(), Remark> {
        let reachable = self.reachable(step);
        let Some(gpu) = &mut self.gpu else { return Ok(()) };
        report.has_run = true;
        gpu.launch(self.ptx, step, &mut report.printed)?;
        self.is_behind |= !report.checked;
        for index in reachable {
            let buffer = &mut self.buffers[index];
            buffer.bytes = gpu.download(index)?;
            if !report.checked {
                // A GPU cannot say what has been written.
                buffer.unwritten.clear();
                self.optimised.write(index, buffer);
            }
        }
        Ok(())
    }
}

pub fn within_the_simulators_limit(step: &Step) -> Result<(), Refusal> {
    if step.threads() <= MAX_SIMULATED_THREADS {
        return Ok(());
    }
    let refusal = Refusal::cannot_tell(format!(
        "the launch on line {} is too large: it has {} threads, and `run` simulates at most {}",
        step.line.number,
        commas(step.threads()),
        commas(MAX_SIMULATED_THREADS)
    ));
    Err(Refusal { line: Some(step.line.number), ..refusal })
}

/// An `output` must be whole after the last launch that is given it.
fn never_written(plan: &Plan, place: usize, buffers: &[Buffer]) -> Vec<Remark> {
    let step = &plan.steps[place];
    let mut findings = Vec::new();
    for index in step.buffers() {
        let is_used_later = plan.steps[place + 1..].iter().any(|later| later.passes(index));
        let gaps = buffers[index].unwritten_elements();
        if gaps.is_empty() || is_used_later {
            continue;
        }
        let blueprint = &buffers[index].blueprint;
        let missed: i64 = gaps.iter().map(|gap| gap.end - gap.start).sum();
        let title = format!(
            "{} of `{}` {} never written: {}",
            counted(missed, "element"),
            blueprint.name,
            if missed == 1 { "was" } else { "were" },
            listed(&gaps)
        );
        let help = if buffers[index].is_changed {
            "check the number of blocks, the index and the guard. If the kernel is meant to leave \
             some elements alone, write `zeros` for `output`"
        } else {
            "no thread writes to this buffer. Check that the kernel assigns to it with `=`, and \
             that some threads pass the guard"
        };
        let details = format!(
            "\n  \
             = note: the launch has {}, and `{}` has {}\n  \
             = help: {help}",
            counted(step.threads(), "thread"),
            blueprint.name,
            counted(blueprint.len, "element")
        );
        let mut remark = Remark::new(Kind::NeverWritten, title, Verdict::Mistake);
        remark.message += &details;
        findings.push(remark);
    }
    findings
}

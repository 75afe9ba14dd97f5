//! Runs a plan's launches in order, until one fails.

use std::sync::Arc;

use first_kernel::cudarc::driver::CudaContext;
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel_sim::driver::profiles_during;
use first_kernel_sim::{FindingKind, Module};
use first_kernel_views::commas;

use super::driver::{self, Driver};
use super::{budget, capture, variables};
use first_kernel_runner::buffer::Buffer;
use first_kernel_runner::plan::{Plan, Step};
use first_kernel_runner::profile::Profiles;
use first_kernel_runner::report::{LaunchReport, Refusal, Remark, Report, Verdict};
use first_kernel_runner::steps::{self, cannot_run};
use first_kernel_runner::summary::Summary;
use first_kernel_runner::{check, picture};

/// Past either of these, a launch goes to a GPU without a check.
const MAX_CHECKED_THREADS: u64 = 1 << 21;
const MAX_CHECKED_BYTES: usize = 32 << 20;

struct Session<'a> {
    plan: &'a Plan<'a>,
    module: &'a Module,
    device: String,
    is_gpu: bool,
    has_variables: bool,
    budget: u64,
    wants_profile: bool,
    /// For a GPU, for variables that last, and for one buffer in two places.
    driver: Option<Driver>,
    /// Those of the launches so far.
    buffers: Vec<Buffer<'a>>,
}

pub fn run(
    ctx: &Arc<CudaContext>,
    ptx: Ptx,
    module: &Module,
    plan: &Plan,
    report: &mut Report,
) -> Result<(), Refusal> {
    let is_gpu = !first_kernel::is_simulator(ctx);
    if !is_gpu {
        plan.steps.iter().try_for_each(steps::within_the_simulators_limit)?;
    }
    let has_variables = plan.steps.len() > 1 && variables::are_used(&ptx.to_src());
    let needs_driver =
        is_gpu || has_variables || plan.steps.iter().any(Step::passes_a_buffer_twice);
    let mut session = Session {
        plan,
        module,
        device: report.device.clone().unwrap_or_default(),
        is_gpu,
        has_variables,
        budget: budget::from_environment()?,
        wants_profile: report.wants_profile,
        driver: needs_driver.then(|| Driver::new(ctx, ptx)),
        buffers: Vec::new(),
    };
    report.profile = report.wants_profile.then(Profiles::default);
    for place in 0..plan.steps.len() {
        let mut launch = session.launch(place);
        if let Some(profiles) = &mut report.profile {
            profiles.add(launch.line, launch.profile.take());
        }
        report.verdict = launch.verdict();
        report.launches.push(launch);
        if report.verdict != Verdict::Clean {
            break;
        }
    }
    report.buffers = session.buffers.iter().map(Summary::of).collect();
    Ok(())
}

impl Session<'_> {
    fn launch(&mut self, place: usize) -> LaunchReport {
        let step = &self.plan.steps[place];
        let mut report = LaunchReport {
            line: step.line.number,
            text: step.line.text.clone(),
            kernel: step.signature.name.clone(),
            ran_on: (!self.is_gpu).then(|| self.device.clone()),
            ..LaunchReport::default()
        };
        if let Err(failure) = self.try_launch(place, &mut report) {
            report.findings.push(failure);
        }
        report
    }

    fn try_launch(&mut self, place: usize, report: &mut LaunchReport) -> Result<(), Remark> {
        let step = &self.plan.steps[place];
        steps::make_buffers(self.plan, step, &mut self.buffers);
        if let Some(driver) = &mut self.driver {
            driver.upload(step, &self.buffers).map_err(driver::remark)?;
        }
        report.note = self.reason_to_skip_the_check(place);
        if report.note.is_none() {
            self.check(step, report)?;
        }
        if report.checked && report.findings.is_empty() {
            report.findings = steps::never_written(self.plan, place, &self.buffers);
        }
        if !report.findings.is_empty() {
            return Ok(());
        }
        self.run_on_the_driver(step, report)?;
        report.findings = steps::never_written(self.plan, place, &self.buffers);
        Ok(())
    }

    fn reason_to_skip_the_check(&self, place: usize) -> Option<String> {
        let step = &self.plan.steps[place];
        let lost = if self.is_gpu { "Not checked on the simulator" } else { "Not drawn" };
        if step.passes_a_buffer_twice() {
            return Some(format!("{lost}, because it passes one buffer twice."));
        }
        if self.has_variables && place > 0 {
            return Some(format!("{lost}, because `__device__` variables carry over to it."));
        }
        let sizes = step.buffers().into_iter().map(|(_, index)| self.buffers[index].bytes.len());
        let is_large =
            step.threads() > MAX_CHECKED_THREADS || sizes.sum::<usize>() > MAX_CHECKED_BYTES;
        (self.is_gpu && is_large).then(|| {
            format!(
                "Not checked on the simulator, because it has over {} threads or {} MiB.",
                commas(MAX_CHECKED_THREADS),
                MAX_CHECKED_BYTES >> 20
            )
        })
    }

    fn check(&mut self, step: &Step, report: &mut LaunchReport) -> Result<(), Remark> {
        let settings = check::Settings { budget: self.budget, wants_profile: self.wants_profile };
        let check::Checked { outcome, drawn_launch } =
            check::run(self.module, step, &mut self.buffers, None, settings).map_err(cannot_run)?;
        let picture =
            drawn_launch.map(|launch| picture::draw(step, launch, &outcome, &self.buffers));
        if let [only] = &outcome.findings[..]
            && only.kind == FindingKind::NotSimulated
            && self.is_gpu
        {
            report.note =
                Some(format!("Not checked on the simulator, which lacks {}.", only.title));
            return Ok(());
        }
        report.checked = true;
        for finding in &outcome.findings {
            let mut remark = Remark::from(finding);
            remark.message += &budget::help(finding, self.budget);
            report.findings.push(remark);
        }
        report.warnings = outcome.warnings.iter().map(Remark::from).collect();
        report.printed = outcome.printed;
        report.picture = picture.filter(|picture| !picture.is_empty());
        report.profile = outcome.profile;
        Ok(())
    }

    fn run_on_the_driver(&mut self, step: &Step, report: &mut LaunchReport) -> Result<(), Remark> {
        let Some(driver) = &mut self.driver else { return Ok(()) };
        report.ran_on = Some(self.device.clone());
        // In the driver's place, the simulator makes the same checks, and reports on standard error.
        report.checked |= !self.is_gpu;
        if !report.checked {
            // A GPU cannot say what has been written.
            for (_, index) in step.buffers() {
                self.buffers[index].is_written = None;
            }
        }
        let mut launch = || capture::printed_during(|| driver.launch_and_wait(step));
        let launched = if self.wants_profile && !self.is_gpu {
            let (launched, mut profiles) = profiles_during(launch);
            report.profile = profiles.pop();
            launched
        } else {
            launch()
        };
        let (result, printed) = launched.map_err(cannot_run)?;
        report.printed = printed;
        result.map_err(driver::remark)?;
        driver.download(step, &mut self.buffers).map_err(driver::remark)
    }
}

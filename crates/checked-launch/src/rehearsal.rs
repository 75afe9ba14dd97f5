//! Tries a launch on copies of its buffers before the device sees it. A real fault is sticky, and a
//! notebook cannot interrupt an endless loop.

use cudarc::driver::{LaunchConfig, result};
use first_kernel_ptx::names::launch_name;
use first_kernel_sim::{
    self as sim, Arg, FindingKind, Module, Outcome, ParameterKind, Target, checking,
};
use first_kernel_views::launch as pictures;
use first_kernel_views::{View, commas, counted};

use crate::CheckedLaunch;
use crate::argument::Given;
use first_kernel_host::Error;

const MAX_THREADS: u64 = 1 << 21;
const MAX_BYTES: usize = 32 << 20;
/// About a second's worth, for each block.
const BUDGET: u64 = 30_000_000;
pub(crate) const TRACE_LIMIT: usize = 20_000;
const PASS_BY_MUT: &str =
    "check the order of the arguments, and pass a buffer that the kernel writes by `&mut`";
const MOST_PRINTED_LINES: usize = 40;

/// A module, and its name for the kernel.
pub(crate) type Build<'a> = (&'a Module, &'a str);

pub(crate) enum Rehearsal {
    Done(Box<Outcome>),
    Skipped(String),
}

enum Verdict {
    Go {
        leaves_a_line_open: bool,
    },
    /// The reason, in one line.
    Refuse(String),
}

/// A write to a buffer that was passed by `&`.
struct ForbiddenWrite {
    thread: u32,
    text: String,
}

impl CheckedLaunch<'_> {
    /// Runs the launch on the simulator with copies of the buffers, and on the device only if that
    /// finds no mistake and no write to a buffer passed by `&`. Then waits, and shows which thread
    /// touched which element.
    ///
    /// A refusal is also printed at once, with what the kernel printed, so that it is seen even if
    /// the view is not. A launch of over 2,097,152 threads or 32 MiB is not rehearsed, and the view
    /// says so.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch). A rehearsal finds most broken promises, but is no proof.
    pub unsafe fn rehearse_and_launch(&mut self, config: LaunchConfig) -> View {
        let mut view = View::default();
        let grid = in_words(config.grid_dim, "block");
        let block = in_words(config.block_dim, "thread");
        view.heading(&format!("{}: {grid} of {block}", launch_name(&self.kernel.signature.name)));
        let verdict = self.rehearse(config, &mut view).unwrap_or_else(|error| {
            view.mistake(&format!("error: {error}"));
            Verdict::Refuse(error.to_string())
        });
        match verdict {
            Verdict::Refuse(reason) => {
                println!("Not launched: {}", reason.lines().next().unwrap_or_default());
                view.paragraph("Not launched: your buffers are as they were.");
            }
            Verdict::Go { leaves_a_line_open } => {
                // SAFETY: the caller's promise.
                let result = unsafe { self.launch_and_wait(config) };
                if leaves_a_line_open {
                    // evcxr loses a last line that has no end.
                    println!();
                }
                match result {
                    Ok(device) => view.paragraph(&format!("Launched on {device}.")),
                    Err(error) => {
                        println!("The launch failed: {error}");
                        view.mistake(&format!("error: {error}"));
                    }
                }
            }
        }
        view
    }

    /// Starts the rehearsal's pictures at this thread, counted through the whole launch.
    pub fn picture_from(&mut self, thread: u32) -> &mut Self {
        self.frame.first_thread = Some(thread);
        self
    }

    /// Counts what each line of the kernel costs, by running the launch on the simulator with copies
    /// of the buffers. Nothing is launched on the device, and no buffer changes.
    ///
    /// # Errors
    /// If the arguments are wrong, if the kernel makes a mistake, or if the launch has over 2,097,152
    /// threads or 32 MiB.
    pub fn profile(&self, config: LaunchConfig) -> Result<sim::Profile, Error> {
        let mut launch = self.check(config)?;
        launch.budget = BUDGET;
        launch.profile = true;
        match self.simulate(self.optimised(), &launch)? {
            Rehearsal::Done(outcome) => outcome.profile.ok_or_else(|| {
                let findings = Vec::from_iter(outcome.findings.iter().map(ToString::to_string));
                Error::Launch(format!("no profile, because of a mistake:\n{}", findings.join("\n")))
            }),
            Rehearsal::Skipped(why) => Err(Error::Launch(format!("no profile, because {why}"))),
        }
    }

    /// Returns the device's name.
    unsafe fn launch_and_wait(&mut self, config: LaunchConfig) -> Result<String, Error> {
        // SAFETY: the caller's promise.
        unsafe { self.launch(config) }?;
        self.stream.synchronize()?;
        // SAFETY: a null pointer means every stream. A GPU's `printf` writes to C's buffered one.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        Ok(self.stream.context().name()?)
    }

    fn rehearse(&self, config: LaunchConfig, view: &mut View) -> Result<Verdict, Error> {
        let mut launch = self.check(config)?;
        launch.budget = BUDGET;
        launch.trace_limit = TRACE_LIMIT;
        let mut build = self.optimised();
        let mut outcome = match self.simulate(build, &launch)? {
            Rehearsal::Done(outcome) => *outcome,
            Rehearsal::Skipped(why) => {
                self.refuse_possible_writes()?;
                view.paragraph(&format!(
                    "Not rehearsed, because {why}. After a fault, you would have to restart the \
                     notebook's kernel."
                ));
                return Ok(Verdict::Go { leaves_a_line_open: false });
            }
        };
        match self.kernel.checking.of(&self.kernel.signature) {
            Ok(checking) => {
                let checking = (&checking.module, checking.kernel.as_str());
                if let Some(found) = self.look_closer(checking, launch, &outcome, view) {
                    (build, (outcome, launch)) = (checking, found);
                }
            }
            Err(error) => view.paragraph(&error.as_note()),
        }
        let forbidden = self.forbidden_write(&outcome, &launch);
        let mut focus = pictures::culprits(&outcome, &launch);
        let mut reason = outcome.findings.first().map(headline);
        for finding in &outcome.findings {
            view.mistake(&finding.to_string());
        }
        for warning in &outcome.warnings {
            view.warning(&warning.to_string());
        }
        if let Some(ForbiddenWrite { thread, text }) = forbidden {
            view.mistake(&format!("error: {text}"));
            focus.get_or_insert([thread; 2]);
            reason.get_or_insert(text);
        }
        let verdict = match reason {
            Some(reason) => {
                show_printed(&outcome.printed);
                Verdict::Refuse(reason)
            }
            None => Verdict::Go { leaves_a_line_open: outcome.printed.ends_with(|c| c != '\n') },
        };
        if outcome.findings.iter().any(sim::Finding::is_over_budget) {
            view.paragraph(
                "If the kernel only needs longer, `launch` runs it without a rehearsal. If it \
                 then does not end, you will lose your buffers.",
            );
        } else if outcome.findings.iter().all(|finding| finding.kind != FindingKind::EndlessLoop) {
            self.draw(view, build, outcome, launch, focus)?;
        }
        Ok(verdict)
    }

    fn optimised(&self) -> Build<'_> {
        (&self.kernel.module, &self.kernel.signature.name)
    }

    /// The checking build's outcome and launch, if they should replace the optimised build's.
    fn look_closer(
        &self,
        build: Build,
        launch: sim::Launch,
        optimised: &Outcome,
        view: &mut View,
    ) -> Option<(Outcome, sim::Launch)> {
        let launch = checking::launch(launch, optimised, checking::ALLOWANCE);
        let Ok(Rehearsal::Done(mut outcome)) = self.simulate(build, &launch) else {
            view.paragraph("The checking build could not be run.");
            return None;
        };
        if let Some(stop) = checking::early_stop(&outcome, &launch) {
            view.paragraph(&format!("The checking build stopped early: {stop}."));
        }
        checking::keep_what_is_new(&mut outcome, optimised);
        (!outcome.findings.is_empty()).then_some((*outcome, launch))
    }

    pub(crate) fn name_of(&self, index: usize) -> String {
        let name = self.kernel.signature.parameters[index].name();
        name.map_or(format!("argument {}", index + 1), Into::into)
    }

    /// With no rehearsal, only the code can show whether the kernel writes to an input.
    fn refuse_possible_writes(&self) -> Result<(), Error> {
        for (index, given) in self.given.iter().enumerate() {
            let is_input = given.kind == ParameterKind::Pointer && !given.is_mutable;
            if is_input && self.kernel.signature.may_write(index) {
                return Err(Error::Launch(format!(
                    "the kernel can write to `{}`, but argument {} was passed by `&`\n\
                     help: {PASS_BY_MUT}. If it only reads this one, declare the parameter `const`",
                    self.name_of(index),
                    index + 1
                )));
            }
        }
        Ok(())
    }

    fn forbidden_write(&self, outcome: &Outcome, launch: &sim::Launch) -> Option<ForbiddenWrite> {
        for (index, given) in self.given.iter().enumerate() {
            let totals = outcome.trace.totals_of(&Target::Argument(index));
            let Some(write) = totals.and_then(|totals| totals.first_write) else { continue };
            if given.is_mutable {
                continue;
            }
            let (name, number) = (self.name_of(index), index + 1);
            let place = write.line.map(|line| format!("at line {line}, ")).unwrap_or_default();
            let text = format!(
                "the kernel writes to `{name}`, but argument {number} was passed by `&`\n\
                 note: {place}{} writes element {}\n\
                 help: {PASS_BY_MUT}",
                launch.describe(write.thread),
                write.offset / given.element_bytes.max(1),
            );
            return Some(ForbiddenWrite { thread: write.thread, text });
        }
        None
    }

    pub(crate) fn simulate(
        &self,
        (module, kernel): Build,
        launch: &sim::Launch,
    ) -> Result<Rehearsal, Error> {
        let threads =
            launch.grid.into_iter().chain(launch.block).map(u64::from).fold(1, u64::saturating_mul);
        if threads > MAX_THREADS || self.given.iter().map(Given::len).sum::<usize>() > MAX_BYTES {
            return Ok(Rehearsal::Skipped(format!(
                "it has over {} threads or {} MiB",
                commas(MAX_THREADS),
                MAX_BYTES >> 20
            )));
        }
        if self.given.iter().any(|given| given.kind == ParameterKind::Struct) {
            return Ok(Rehearsal::Skipped("a struct may hold device addresses".into()));
        }
        self.stream.context().synchronize()?;
        let mut copies = self.given.iter().map(Given::copy).collect::<Result<Vec<_>, _>>()?;
        let mut arguments = Vec::new();
        for (given, (bytes, is_written)) in self.given.iter().zip(&mut copies) {
            arguments.push(match (given.kind, is_written) {
                (ParameterKind::Pointer, Some(flags)) => Arg::Partial(bytes, flags),
                (ParameterKind::Pointer, None) => Arg::Buffer(bytes),
                _ => Arg::Value(bytes),
            });
        }
        let outcome = module.run(kernel, launch, &mut arguments)?;
        Ok(match &outcome.findings[..] {
            [only] if only.kind == FindingKind::NotSimulated => {
                Rehearsal::Skipped(format!("the simulator lacks {}", only.title))
            }
            _ => Rehearsal::Done(Box::new(outcome)),
        })
    }
}

fn in_words(sizes: (u32, u32, u32), noun: &str) -> String {
    match sizes {
        (x, 1, 1) => counted(x, noun),
        (x, y, 1) => format!("{x} × {y} {noun}s"),
        (x, y, z) => format!("{x} × {y} × {z} {noun}s"),
    }
}

fn headline(finding: &sim::Finding) -> String {
    match finding.sites.first() {
        Some(sim::Site { line: Some(line), text, .. }) => {
            format!("{}; at line {line}, {text}", finding.title)
        }
        _ => finding.title.clone(),
    }
}

/// What the kernel printed in a rehearsal that the device will not repeat.
fn show_printed(printed: &str) {
    let lines = printed.lines().count();
    if lines > 0 {
        println!("In the rehearsal, the kernel printed:");
    }
    for line in printed.lines().take(MOST_PRINTED_LINES) {
        println!("{}", first_kernel_views::defused(&first_kernel_words::visible(line)));
    }
    if lines > MOST_PRINTED_LINES {
        println!("… and {}", counted(lines - MOST_PRINTED_LINES, "more line"));
    }
}

impl Given {
    /// A value's bytes or a buffer's contents. The simulator also knows which have been written.
    fn copy(&self) -> Result<(Vec<u8>, Option<Vec<bool>>), Error> {
        let address = match (self.kind, self.bytes[..].try_into()) {
            (ParameterKind::Pointer, Ok(bytes)) => u64::from_le_bytes(bytes),
            _ => return Ok((self.bytes.clone(), None)),
        };
        if let Some((bytes, is_written)) = sim::driver::peek(address, self.len()) {
            return Ok((bytes, Some(is_written)));
        }
        let mut bytes = vec![0u8; self.len()];
        // SAFETY: the launch borrows this buffer, which has that many bytes.
        unsafe { result::memcpy_dtoh_sync(&mut bytes, address) }?;
        Ok((bytes, None))
    }
}

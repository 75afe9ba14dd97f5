//! From a file to a plan, with whichever compiler is at hand, and on to a report.

use std::collections::HashMap;

use first_kernel_compilation::{Caller, Compiled, Diagnostic, Error, Request};
use first_kernel_cuda_source::kernels::{Kernel, kernels};
use first_kernel_cuda_source::listing::Listing;
use first_kernel_sim::Module;
use first_kernel_types::{Layout, signatures_in};

use super::advice::Adviser;
use super::checking::Checking;
use super::description::{self, Argument, Description, Line, Recipe};
use super::plan::Plan;
use super::report::{Refusal, Report};
use super::session::{self, Gpu, Settings};
use super::{left_out, signature, templates};

const MAX_LAUNCHES: usize = 1000;

/// A compiler. The outer error is its own, and interrupts the run: the page's must wait for clang.
pub type Compile<'a, Interruption> =
    dyn FnMut(&Request) -> Result<Result<Compiled, Error>, Interruption> + 'a;

/// Compiles a file, and runs its launch lines in order until one fails. With a `gpu`, the simulator
/// checks each launch first.
pub fn run<Interruption>(
    file: &Request,
    compile: &mut Compile<Interruption>,
    gpu: Option<&mut dyn Gpu>,
    settings: &Settings,
) -> Result<Report, Interruption> {
    let mut report = Report::new(file.file_name.into());
    let mut builder = Builder { file: Request { caller: Caller::LaunchLine, ..*file }, compile };
    match builder.run(gpu, settings, &mut report) {
        Ok(()) => {}
        Err(Stop::Refused(refusal)) => report.refuse(refusal),
        Err(Stop::Interrupted(interruption)) => return Err(interruption),
    }
    Ok(report)
}

enum Stop<Interruption> {
    Refused(Refusal),
    Interrupted(Interruption),
}

impl<Interruption> From<Refusal> for Stop<Interruption> {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

struct Builder<'a, 'c, Interruption> {
    file: Request<'a>,
    compile: &'a mut Compile<'c, Interruption>,
}

impl<I> Builder<'_, '_, I> {
    fn run(
        &mut self,
        gpu: Option<&mut dyn Gpu>,
        settings: &Settings,
        report: &mut Report,
    ) -> Result<(), Stop<I>> {
        let Request { file_name, source, .. } = self.file;
        let lines = description::only(description::lines(source), &settings.kernels);
        let lines = lines.map_err(Refusal::cannot_tell)?;
        if lines.len() > MAX_LAUNCHES {
            let message = format!("{file_name} is over the limit of {MAX_LAUNCHES} launch lines");
            return Err(Refusal::cannot_tell(message).into());
        }

        let files = self.file.files();
        let listing = Listing::of(&files);
        let written = kernels(&listing);
        let (compiled, bad_instance) =
            self.compile_for(&lines, &written, &mut report.diagnostics)?;
        let ptx = self.file.with_sources(&compiled.ptx);
        let module = Module::parse(&ptx).map_err(Refusal::of_module)?;
        let signatures = signature::all(&module, &compiled.instances);
        let has_template = written.iter().any(|kernel| kernel.template.is_some());
        let adviser = Adviser { file: file_name, source, has_template, signatures: &signatures };
        if let Some(refusal) = bad_instance {
            return Err(adviser.about_instances(refusal).into());
        }

        report.has_main = left_out::has_main(&listing);
        report.diagnostics.extend(left_out::launch_comments(&listing));
        report.diagnostics.extend(left_out::newer_architecture(&listing, &compiled.ptx));

        let descriptions = read(&lines, &adviser)?;
        let types = if module.is_rust() { HashMap::new() } else { self.types(&descriptions)? };
        let mut plan = Plan::new(&descriptions, types);
        for (line, description) in lines.iter().zip(&descriptions) {
            plan.add(line, description, &signatures)
                .map_err(|refusal| adviser.about(line, refusal))?;
        }
        let checking = self.checking_build(&lines, &plan)?;
        report.note = checking.as_ref().err().map(Error::as_note);
        Ok(session::run(&module, &ptx, checking.ok(), &plan, gpu, settings, report)?)
    }

    fn checking_build(
        &mut self,
        lines: &[Line],
        plan: &Plan,
    ) -> Result<Result<Checking, Error>, Stop<I>> {
        let request = Request { instances: &templates::named(lines), optimise: false, ..self.file };
        Ok(self.build(&request)?.and_then(|compiled| {
            Checking::new(&Compiled { ptx: request.with_sources(&compiled.ptx), ..compiled }, plan)
        }))
    }

    /// If only the instances that the lines name keep the file from compiling, this gives their
    /// error, and a program without them to draw advice from.
    fn compile_for(
        &mut self,
        lines: &[Line],
        kernels: &[Kernel],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(Compiled, Option<Refusal>), Stop<I>> {
        let file = self.file;
        let named = templates::named(lines);
        let guesses = templates::needed_for_advice(kernels, lines);
        let mut result =
            self.build(&Request { instances: &[&named[..], &guesses].concat(), ..file })?;
        if result.is_err() && !guesses.is_empty() {
            result = self.build(&Request { instances: &named, ..file })?;
        }
        let refusal = match result {
            Ok(compiled) => {
                diagnostics.clone_from(&compiled.warnings);
                return Ok((compiled, None));
            }
            Err(Error::Source { report, diagnostics: errors }) => {
                *diagnostics = errors;
                Refusal::mistake(report)
            }
            Err(error) => return Err(Refusal::cannot_tell(error).into()),
        };
        if !named.is_empty()
            && let Ok(compiled) =
                self.build(&Request { instances: &templates::guessed(kernels), ..file })?
        {
            return Ok((compiled, Some(refusal)));
        }
        Err(refusal.into())
    }

    /// Asks the compiler about each of the file's own types that a line names.
    fn types(&mut self, descriptions: &[Description]) -> Result<HashMap<String, Layout>, Stop<I>> {
        const KERNEL: &str = "first_kernel_type";
        let mut types = HashMap::new();
        for argument in descriptions.iter().flat_map(|description| &description.arguments) {
            let Argument::New(Recipe { element: Some(name), .. }) = argument else { continue };
            if types.contains_key(name) || Layout::built_in(name).is_some() {
                continue;
            }
            let source = format!(
                "{}\n\nextern \"C\" __global__ void {KERNEL}({name}* p, unsigned* n) {{ *n = sizeof(*p); }}\n",
                self.file.source
            );
            let compiled = self.build(&Request { source: &source, ..self.file })?;
            let parameters =
                compiled.ok().and_then(|built| signatures_in(&built.ptx).remove(KERNEL));
            let pointer =
                parameters.into_iter().flatten().next().filter(|one| one.indirections == 1);
            // The plan is refused at this line, so no later type matters.
            let Some(layout) = pointer.and_then(|pointer| pointer.layout) else { break };
            types.insert(name.clone(), layout);
        }
        Ok(types)
    }

    fn build(&mut self, request: &Request) -> Result<Result<Compiled, Error>, Stop<I>> {
        (self.compile)(request).map_err(Stop::Interrupted)
    }
}

fn read(lines: &[Line], adviser: &Adviser) -> Result<Vec<Description>, Refusal> {
    if lines.is_empty() {
        return Err(adviser.no_launch());
    }
    let unreadable = |line, reason| {
        adviser.about(line, Refusal::cannot_tell(format!("cannot read the launch line: {reason}")))
    };
    lines.iter().map(|line| line.parse().map_err(|reason| unreadable(line, reason))).collect()
}

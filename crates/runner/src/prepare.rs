//! From a file to a plan, with whichever compiler is at hand, and on to a report.

use std::collections::HashMap;

use first_kernel_compilation::{Caller, Error, Request};
use first_kernel_cuda_source::kernels::kernels;
use first_kernel_cuda_source::launches::launches;
use first_kernel_cuda_source::listing::Listing;
use first_kernel_sim::Module;

use super::advice::{self, Adviser, Trouble};
use super::array::ReadFile;
use super::builder::{Builder, Compile, Stop};
use super::checking::Checking;
use super::description::{self, Argument, Line};
use super::expect::Expectation;
use super::plan::Plan;
use super::report::{Refusal, Report};
use super::session::{self, Gpu, Settings};
use super::signature::{self, Signature};
use super::{constants, left_out, templates};

const MAX_LAUNCHES: usize = 1000;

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
    match build_and_run(&mut builder, gpu, settings, &mut report) {
        Ok(()) => {}
        Err(Stop::Refused(refusal)) => report.refuse(refusal),
        Err(Stop::Interrupted(interruption)) => return Err(interruption),
    }
    Ok(report)
}

fn build_and_run<I>(
    builder: &mut Builder<I>,
    gpu: Option<&mut dyn Gpu>,
    settings: &Settings,
    report: &mut Report,
) -> Result<(), Stop<I>> {
    let file = builder.file;
    let lines = description::only(description::lines(file.source), &settings.kernels);
    let lines = lines.map_err(Refusal::cannot_tell)?;
    if lines.len() > MAX_LAUNCHES {
        let message =
            format!("{} is over the limit of {MAX_LAUNCHES} launch lines", file.file_name);
        return Err(Refusal::cannot_tell(message).into());
    }

    let files = file.files();
    let listing = Listing::of(&files);
    let (written, launches) = (kernels(&listing), launches(&listing));
    let (compiled, bad_instance) =
        builder.optimised_build(&lines, &written, &launches, &mut report.diagnostics)?;
    let ptx = file.with_sources(&compiled.ptx);
    let module = Module::parse(&ptx).map_err(Refusal::of_module)?;
    let signatures = signature::all(&module, &compiled.instances);

    let planned = match bad_instance {
        Some(refusal) => Err(Trouble::Instance(refusal)),
        None => {
            report.has_main = left_out::has_main(&listing);
            report.diagnostics.extend(left_out::launch_comments(&listing));
            report.diagnostics.extend(left_out::newer_architecture(&listing, &compiled.ptx));
            plan(
                builder,
                &lines,
                &listing,
                &signatures,
                module.is_rust(),
                settings.read_file.as_deref(),
            )?
        }
    };
    let plan = match planned {
        Ok(plan) => plan,
        Err(trouble) => {
            let adviser = Adviser {
                module: &module,
                instances: &compiled.instances,
                signatures: &signatures,
                launches: &launches,
                has_template: written.iter().any(|kernel| kernel.template.is_some()),
            };
            return Err(adviser.explain(trouble, builder)?.into());
        }
    };
    let checking = builder.checking_build(&templates::named(&lines))?;
    let checking = checking.and_then(|compiled| Checking::new(&compiled, &plan));
    report.note = checking.as_ref().err().map(Error::as_note);
    Ok(session::run(&module, &ptx, checking.ok(), &plan, gpu, settings, report)?)
}

fn plan<'a, I>(
    builder: &mut Builder<I>,
    lines: &'a [Line],
    listing: &Listing,
    signatures: &'a [Signature<'a>],
    is_rust: bool,
    read_file: Option<&'a ReadFile>,
) -> Result<Result<Plan<'a>, Trouble<'a>>, Stop<I>> {
    if lines.is_empty() {
        return Ok(Err(Trouble::NoLine));
    }
    let claims = description::claims(builder.file.source);
    let constants =
        builder.constants(constants::used_by(&[lines, &claims].concat(), listing), is_rust)?;
    let mut descriptions = Vec::new();
    for line in lines {
        match line.parse(&constants) {
            Ok(description) => descriptions.push(description),
            Err(reason) => {
                let refusal =
                    Refusal::cannot_tell(format!("cannot read the launch line: {reason}"));
                return Ok(Err(Trouble::Line(line, refusal)));
            }
        }
    }
    let types = if is_rust { HashMap::new() } else { builder.types(&descriptions)? };
    let mut plan = Plan::new(&descriptions, types, read_file);
    for (line, description) in lines.iter().zip(&descriptions) {
        if let Err(refusal) = plan.add(line, description, signatures) {
            // A suggested line would drop the reader's data.
            if description.arguments.iter().any(|one| matches!(one, Argument::File(_))) {
                return Err(advice::at_line(refusal, line, &builder.file).into());
            }
            return Ok(Err(Trouble::Line(line, refusal)));
        }
    }
    let all_lines = description::lines(builder.file.source);
    for line in &claims {
        let expectation = Expectation::new(line, &constants, &all_lines, &plan);
        let expectation =
            expectation.map_err(|refusal| advice::at_line(refusal, line, &builder.file))?;
        plan.expectations.extend(expectation);
    }
    Ok(Ok(plan))
}

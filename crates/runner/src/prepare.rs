//! From a file to a plan, with whichever compiler is at hand, and on to a report.

use std::collections::HashMap;

use first_kernel_compilation::{Caller, Compiled, Error, Request};
use first_kernel_cuda_source::kernels::kernels;
use first_kernel_cuda_source::launches::launches;
use first_kernel_cuda_source::listing::Listing;
use first_kernel_sim::Module;

use super::advice::{self, Adviser, Trouble};
use super::array::{Array, ReadFile};
use super::builder::{Builder, Compile, Stop};
use super::checking::Checking;
use super::description::{self, Argument, Line};
use super::expect::Expectation;
use super::plan::{Plan, Variable};
use super::report::{Refusal, Report};
use super::session::{self, Gpu, Settings};
use super::signature::{self, Signature};
use super::{constants, left_out, templates};

const MAX_LAUNCHES: usize = 1000;

/// A file that has compiled, and whose launch lines fit its kernels.
pub struct Prepared<'a> {
    pub module: &'a Module,
    /// Both builds have their sources attached.
    pub ptx: &'a str,
    pub checking: Result<Compiled, Error>,
    pub plan: &'a Plan<'a>,
}

/// Compiles a file, and runs its launch lines in order until one fails. With a `gpu`, the simulator
/// checks each launch first.
pub fn run<Interruption>(
    file: &Request,
    compile: &mut Compile<Interruption>,
    gpu: Option<&mut dyn Gpu>,
    settings: &Settings,
) -> Result<Report, Interruption> {
    let run_all = |Prepared { module, ptx, checking, plan }: Prepared, report: &mut Report| {
        let checking = checking.and_then(|compiled| Checking::new(&compiled, plan));
        report.note = checking.as_ref().err().map(Error::as_note);
        session::run(module, ptx, checking.ok(), plan, gpu, settings, report)
    };
    Ok(prepare(file, compile, settings, run_all)?.0)
}

/// Gives `act` the prepared file. If that has no result, the report says why.
pub fn prepare<T, Interruption>(
    file: &Request,
    compile: &mut Compile<Interruption>,
    settings: &Settings,
    act: impl FnOnce(Prepared, &mut Report) -> Result<T, Refusal>,
) -> Result<(Report, Option<T>), Interruption> {
    let mut report = Report::new(file.file_name.into());
    let mut builder = Builder { file: Request { caller: Caller::LaunchLine, ..*file }, compile };
    match build(&mut builder, settings, &mut report, act) {
        Ok(result) => return Ok((report, Some(result))),
        Err(Stop::Refused(refusal)) => report.refuse(refusal),
        Err(Stop::Interrupted(interruption)) => return Err(interruption),
    }
    Ok((report, None))
}

fn build<T, I>(
    builder: &mut Builder<I>,
    settings: &Settings,
    report: &mut Report,
    act: impl FnOnce(Prepared, &mut Report) -> Result<T, Refusal>,
) -> Result<T, Stop<I>> {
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
            plan(builder, &lines, &listing, &signatures, &module, settings.read_file.as_deref())?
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
    Ok(act(Prepared { module: &module, ptx: &ptx, checking, plan: &plan }, report)?)
}

fn plan<'a, I>(
    builder: &mut Builder<I>,
    lines: &'a [Line],
    listing: &Listing,
    signatures: &'a [Signature<'a>],
    module: &Module,
    read_file: Option<&'a ReadFile>,
) -> Result<Result<Plan<'a>, Trouble<'a>>, Stop<I>> {
    if lines.is_empty() {
        return Ok(Err(Trouble::NoLine));
    }
    let claims = description::claims(builder.file.source);
    let (comments, is_rust) = ([lines, &claims].concat(), module.is_rust());
    let mut constants = builder.constants(constants::used_by(&comments, listing), is_rust)?;
    for line in &comments {
        let added = Array::add_sides(line, read_file, &mut constants);
        added.map_err(|why| advice::at_line(Refusal::cannot_tell(why), line, &builder.file))?;
    }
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
    if descriptions.iter().any(|description| !description.fills.is_empty()) {
        let unknown = |error| {
            Refusal::cannot_tell(format!("`with` needs clang, for the variables' types: {error}"))
        };
        let described = builder.checking_build(&templates::named(lines))?.map_err(unknown)?;
        plan.variables = Variable::all(module, &described.ptx);
    }
    for (line, description) in lines.iter().zip(&descriptions) {
        if let Err(refusal) = plan.add(line, description, signatures) {
            // A suggested line would drop the reader's data.
            if !description.fills.is_empty()
                || description.all_arguments().any(|one| matches!(one, Argument::File(_)))
            {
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

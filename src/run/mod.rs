//! `first-kernel run`: a kernel's file, run from its own `// launch:` comments.
//!
//! The text becomes a `description`, which the kernel's `signature` turns into a `plan`. A `session`
//! runs that, and fills in a `report`. Only this file, `files`, `compile`, `session`, `driver`,
//! `capture` and `budget` use cudarc, the disk or the environment. `crates/page` mounts the others.

mod budget;
mod capture;
mod compile;
mod driver;
mod files;
mod session;
mod variables;

use std::path::{Path, PathBuf};

use anyhow::Result;
use first_kernel_sim::driver::is_profile_asked_for;

use files::File;
use first_kernel_runner::advice::Adviser;
use first_kernel_runner::prepare::{compile_for, make_plan};
use first_kernel_runner::report::{Refusal, Report, Verdict};
use first_kernel_runner::{description, prepare, signature, text};

#[derive(clap::Args)]
pub struct Options {
    /// A .cu or .rs file with a comment such as `// launch: add<<<2, 32>>>(random(64), output(64), 64)`
    file: PathBuf,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Count what each line costs, and say what to change
    #[arg(long)]
    profile: bool,
    /// Run only the launch lines of this kernel. Give it again for another
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,
}

/// Returns whether no mistake was found. An error means that it cannot tell.
pub fn run(options: &Options) -> Result<bool> {
    let mut report = Report::new(options.file.display().to_string());
    report.wants_profile = options.profile || is_profile_asked_for().map_err(anyhow::Error::msg)?;
    if let Err(refusal) = run_file(&options.file, &options.kernels, &mut report) {
        report.verdict = refusal.verdict;
        report.error = Some(refusal.message);
    }
    if options.json {
        println!("{}", serde_json::to_string(&report)?);
    } else {
        text::print(&report);
    }
    match (report.verdict, report.error) {
        (Verdict::CannotTell, Some(error)) => anyhow::bail!(error),
        (Verdict::CannotTell, None) => {
            anyhow::bail!("cannot tell whether the kernel is right: a launch did not finish")
        }
        (verdict, error) => {
            if let Some(error) = error {
                eprintln!("error: {error}");
            }
            Ok(verdict == Verdict::Clean)
        }
    }
}

fn run_file(path: &Path, kernels: &[String], report: &mut Report) -> Result<(), Refusal> {
    let unreadable = |error| Refusal::cannot_tell(format!("{error:#}"));
    let file = File::read(path).map_err(unreadable)?;
    let headers = file.headers().map_err(unreadable)?;
    let lines = description::lines(&file.text);
    let lines = description::only(lines, kernels).map_err(Refusal::cannot_tell)?;
    prepare::check_count(&file.name, &lines)?;
    // A type or a kernel may be defined in any of the files.
    let texts: Vec<&str> = headers.iter().chain([&file]).map(|one| one.text.as_str()).collect();
    let code = texts.join("\n");

    // The device comes first, because the compiler aims at it.
    let ctx = first_kernel::open().map_err(Refusal::cannot_tell)?;
    let device = ctx.name().map_err(first_kernel::Error::from).map_err(Refusal::cannot_tell)?;
    report.device = Some(device);
    let compile = |instances: &[String]| compile::compile(&ctx, &file, &headers, instances);
    let (program, bad_instance) = compile_for(&lines, &code, compile)?;

    let signatures = signature::all(&program.module, &program.instances, &code);
    let adviser = Adviser { file: &file.name, source: &file.text, signatures: &signatures };
    if let Some(refusal) = bad_instance {
        return Err(adviser.about_instances(refusal));
    }
    let plan = make_plan(&lines, &code, &signatures, &adviser)?;
    session::run(&ctx, program.ptx.clone(), &program.module, &plan, report)
}

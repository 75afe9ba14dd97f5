//! `first-kernel run`: gives the runner a file from the disk, a compiler and any GPU.

mod capture;
mod compilers;
pub mod data;
mod files;
mod gpu;
pub mod trace;

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use anyhow::Result;
use first_kernel_compilation::{Diagnostic, Request, Severity};
use first_kernel_runner::report::{Refusal, Report, Verdict};
use first_kernel_runner::{Gpu, Settings, text};
use first_kernel_sim::driver::{
    budget_from_environment, how_to_raise_budget, is_profile_asked_for,
};
use first_kernel_views::launch::Frame;

use compilers::Compilers;
use files::File;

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
    /// Start each picture at this thread, counted through the whole launch
    #[arg(long, value_name = "THREAD")]
    picture_from: Option<u32>,
    /// Write a buffer to a .npy or .png file, as in `--save out=blurred.png`. Give it again for another
    #[arg(long = "save", value_name = "NAME=PATH")]
    saves: Vec<data::Save>,
}

/// Returns whether no mistake was found. An error means that it cannot tell.
pub fn run(options: &Options) -> Result<bool> {
    let report = run_file(options).unwrap_or_else(|error| {
        let mut report = Report::new(options.file.display().to_string());
        report.refuse(Refusal::cannot_tell(format!("{error:#}")));
        report
    });
    if report.diagnostics.iter().all(|one| one.severity == Severity::Warning)
        && !report.diagnostics.is_empty()
    {
        eprintln!("{}", Diagnostic::join(&report.diagnostics));
    }
    if options.json {
        println!("{}", serde_json::to_string(&report)?);
    } else {
        text::print(&report);
    }
    data::save(&options.saves, &report)?;
    match (report.verdict, report.error) {
        (Verdict::CannotTell, Some(error)) => anyhow::bail!(error),
        (Verdict::CannotTell, None) => {
            anyhow::bail!("cannot tell whether the kernel is right: a launch did not finish")
        }
        (verdict, error) => {
            if let Some(error) = error {
                eprintln!("error: {}", first_kernel_words::visible(&error));
            }
            Ok(verdict == Verdict::Clean)
        }
    }
}

fn run_file(options: &Options) -> Result<Report> {
    let settings = Settings {
        wants_profile: options.profile || is_profile_asked_for().map_err(anyhow::Error::msg)?,
        frame: Frame { first_thread: options.picture_from, ..Frame::default() },
        ..settings(&options.file, &options.kernels)?
    };
    let file = File::read(&options.file)?;
    let headers = file.headers()?;
    let request = Request { headers: &headers, ..Request::new(&file.name, &file.text) };

    // The device comes first, because the compiler aims at it.
    let ctx = first_kernel::open()?;
    let compilers = Compilers::new(&ctx, file.is_rust());
    let mut compile = |request: &Request| Ok::<_, Infallible>(compilers.compile(request));
    let mut card = (!first_kernel::is_simulator(&ctx)).then(|| gpu::Card::new(&ctx));
    let gpu = card.as_mut().map(|card| card as &mut dyn Gpu);
    let Ok(mut report) = first_kernel_runner::run(&request, &mut compile, gpu, &settings);
    report.set_device(ctx.name().map_err(first_kernel::Error::from)?);
    Ok(report)
}

fn settings(file: &Path, kernels: &[String]) -> Result<Settings> {
    let budget = budget_from_environment().map_err(anyhow::Error::msg)?;
    Ok(Settings {
        kernels: kernels.into(),
        budget,
        larger_budget: how_to_raise_budget(budget),
        read_file: Some(data::reader(file.parent().unwrap_or(Path::new("")).into())),
        ..Settings::default()
    })
}

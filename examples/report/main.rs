//! Chapter 11: measures this machine, and writes a page of plots and conclusions.
//!
//! `measure` makes a `data::Report`, which is all that is saved. `conclusions` and
//! `page` work from that alone, so they need no GPU.

#[path = "../two_jobs/judge/break_even.rs"]
mod break_even;
mod conclusions;
mod data;
mod exhibits;
mod files;
mod measure;
mod page;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use first_kernel::internal::recording::Recording;
use first_kernel::lesson;
use indicatif::{ProgressBar, ProgressStyle};

use data::Report;

/// Measures this machine's GPU against its CPU, and writes a page about them.
#[derive(Parser)]
struct Args {
    /// The page to write. Its numbers go beside it, in a .json file
    #[arg(long, default_value = "report.html", value_name = "FILE.html")]
    output: PathBuf,
    /// Measure nothing, and show the book's run on a real GPU
    #[arg(long, conflicts_with = "from")]
    recorded: bool,
    /// Measure nothing, and draw the page for a saved report
    #[arg(long, value_name = "FILE.json")]
    from: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Args { output, recorded, from } = lesson::args();
    files::check_output(&output)?;
    let report = match &from {
        Some(path) => files::read(path)?,
        None if recorded => the_books_run()?,
        None => this_machine()?,
    };

    print!("{}", conclusions::as_text(&report));
    files::write(&output, &page::render(&report))?;
    println!("\nWrote {}: open it in a browser.", output.display());
    if from.is_none() {
        let json = output.with_extension("json");
        files::write(&json, &(serde_json::to_string_pretty(&report)? + "\n"))?;
        println!("Its numbers are in {}.", json.display());
    }
    Ok(())
}

fn this_machine() -> Result<Report> {
    let ctx = first_kernel::open()?;
    ensure!(
        !first_kernel::is_simulator(&ctx),
        "a report needs a real GPU: the simulator's speed says nothing about one\n\
         help: `cargo run --example report -- --recorded` shows the book's run\n\
         help: if you have an NVIDIA card, `cargo run -- doctor` says why it is not used"
    );
    if cfg!(debug_assertions) {
        eprintln!("warning: {}", conclusions::DEBUG_WARNING);
    }
    let style = ProgressStyle::with_template("[{bar:30}] {elapsed:>3} {wide_msg}")?;
    let progress = ProgressBar::new(0).with_style(style.progress_chars("=> "));
    let report =
        measure::everything(&ctx, measure::Plan::for_machine(&ctx)?, &progress);
    progress.finish_and_clear();
    report
}

fn the_books_run() -> Result<Report> {
    let missing = "this copy of the book has no recorded report";
    let recording = Recording::shipped("report").context(missing)?;
    let report = Report::from_json(recording.rest.get("data").context(missing)?)?;
    Ok(Report { recorded: Some(recording.caption()), ..report })
}

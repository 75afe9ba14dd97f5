//! Appendix H: measures this machine, and writes a page of plots and conclusions.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use first_kernel::lesson;
use first_kernel_report::Report;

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
    first_kernel_report::check_output(&output)?;
    let report = match &from {
        Some(path) => Report::read(path)?,
        None if recorded => Report::recorded()?,
        None => Report::measure(&first_kernel::open()?)?,
    };

    // The files come first, so that the measurements survive a closed terminal.
    let json = output.with_extension("json");
    if from.is_none() {
        report.write_json(&json)?;
    }
    report.write_page(&output)?;

    println!("{report}");
    println!("Wrote {}: open it in a browser.", output.display());
    if from.is_none() {
        println!("Its numbers are in {}.", json.display());
    }
    Ok(())
}

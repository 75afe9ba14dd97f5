//! `first-kernel trace`: one thread of a file's launches, line by line. It always uses the simulator.

use std::convert::Infallible;
use std::path::PathBuf;

use anyhow::{Result, bail};
use first_kernel_compilation::Request;
use first_kernel_runner::debug::{Index, trace};
use first_kernel_runner::report::Verdict;
use first_kernel_words::visible;

use super::compilers::Compilers;
use super::files::File;

#[derive(clap::Args)]
pub struct Options {
    /// A .cu or .rs file with `// launch:` comments, as for `run`
    file: PathBuf,
    /// The thread's `blockIdx`, such as `3` or `3,1`
    #[arg(long, default_value = "0")]
    block: Index,
    /// Its `threadIdx`
    #[arg(long, default_value = "0")]
    thread: Index,
    /// Trace only the launches of this kernel. Give it again for another
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,
    /// Print the trace as one JSON object
    #[arg(long)]
    json: bool,
}

/// Returns whether the traced blocks made no mistake. An error means that it cannot tell.
pub fn run(options: &Options) -> Result<bool> {
    let settings = super::settings(&options.file, &options.kernels)?;
    let file = File::read(&options.file)?;
    let headers = file.headers()?;
    let request = Request { headers: &headers, ..Request::new(&file.name, &file.text) };
    let ctx = first_kernel::open()?;
    let compilers = Compilers::new(&ctx, file.is_rust());
    let mut compile = |request: &Request| Ok::<_, Infallible>(compilers.compile(request));
    let Ok((report, trace)) =
        trace(&request, &mut compile, settings, options.block, options.thread);
    let Some(trace) = trace else {
        let error = report.error.unwrap_or_default();
        if report.verdict == Verdict::CannotTell {
            bail!(error);
        }
        eprintln!("error: {}", visible(&error));
        return Ok(false);
    };
    println!("{}", if options.json { serde_json::to_string(&trace)? } else { trace.to_string() });
    match trace.findings().map(|finding| finding.verdict).max() {
        Some(Verdict::CannotTell) => bail!("the block did not finish"),
        verdict => Ok(verdict.is_none()),
    }
}

//! Measures this machine's GPU against its CPU, and writes a page of plots and conclusions.
//!
//! Measuring makes a [`Report`], which is all that is saved. The words and the page are worked out
//! from that alone, so they need no GPU.

#![warn(missing_docs)]

mod advice;
mod conclusions;
mod data;
mod exhibits;
mod files;
mod measure;
mod page;
mod terminal;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cudarc::driver::CudaContext;
use first_kernel_lessons::recording::Recording;

pub use files::check_output;

/// One machine's measurements. `Display` gives their conclusions, for a terminal.
pub struct Report(data::Report);

impl Report {
    /// Measures this machine, in under a minute.
    pub fn measure(ctx: &Arc<CudaContext>) -> Result<Self> {
        ensure!(
            !first_kernel_host::is_simulator(ctx),
            "a report needs a real GPU: the simulator's speed says nothing about one\n\
             help: `cargo run --example report -- --recorded` shows the book's run\n\
             help: if you have an NVIDIA card, `cargo run -- doctor` says why it is not used"
        );
        if cfg!(debug_assertions) {
            eprintln!("warning: {}", conclusions::DEBUG_WARNING);
        }
        let plan = measure::Plan::for_machine(ctx)?;
        measure::everything(ctx, plan).map(Self)
    }

    /// The book's run on a real GPU.
    pub fn recorded() -> Result<Self> {
        Self::of(
            &Recording::shipped("report")
                .context("this copy of the book has no recorded report")?,
        )
    }

    /// The report in a recording of the example.
    pub fn of(recording: &Recording) -> Result<Self> {
        let data = recording.rest.get("data").context("the recording holds no report")?;
        let mut report = data::Report::from_json(data)?;
        report.recorded = Some(recording.caption());
        Ok(Self(report))
    }

    /// Reads what [`write_json`](Self::write_json) wrote, in this release or an earlier one.
    pub fn read(path: &Path) -> Result<Self> {
        files::read(path).map(Self)
    }

    /// One HTML page, which loads nothing and runs nothing.
    pub fn page(&self) -> String {
        page::render(&self.0)
    }

    /// Writes that page.
    pub fn write_page(&self, path: &Path) -> Result<()> {
        files::write(path, &self.page())
    }

    /// Writes the numbers.
    pub fn write_json(&self, path: &Path) -> Result<()> {
        files::write(path, &(serde_json::to_string_pretty(&self.0)? + "\n"))
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&terminal::text(&self.0))
    }
}

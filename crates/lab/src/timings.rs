//! A table of times, with its plot.

use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::CudaStream;
use first_kernel_host::is_simulator;
use first_kernel_lessons::recording::Recording;
use first_kernel_lessons::timing::Samples;
use first_kernel_views::{View, plot, rounded};

const REPEATS: usize = 20;

/// Times measured in one cell. On the simulator each piece of work runs once, untimed.
pub struct Timings {
    stream: Arc<CudaStream>,
    rows: Vec<(String, Samples)>,
}

impl Timings {
    /// An empty table, for work on `stream`.
    pub fn new(stream: &Arc<CudaStream>) -> Self {
        Self { stream: stream.clone(), rows: Vec::new() }
    }

    /// Adds a row timed by [`Samples::by_clock`]. `work` must wait for the device itself.
    ///
    /// # Errors
    /// The first error from `work`.
    pub fn clock(&mut self, label: &str, work: impl FnMut() -> Result<()>) -> Result<()> {
        self.measure(label, work, |_, work| Samples::by_clock(REPEATS, work))
    }

    /// Adds a row timed by [`Samples::by_events`].
    ///
    /// # Errors
    /// The first error from `work` or from the driver.
    pub fn events(&mut self, label: &str, work: impl FnMut() -> Result<()>) -> Result<()> {
        self.measure(label, work, |stream, work| Samples::by_events(stream, REPEATS, work))
    }

    /// The table and its plot. The simulator has no times, so there this shows, under the card's
    /// name, the rows of the book's recording of `example` whose section or label is `part`.
    pub fn view(&self, example: &str, part: &str) -> View {
        let mut view = View::default();
        if is_simulator(self.stream.context()) {
            view.paragraph(
                "The work ran once on the simulator, whose speed says nothing about a GPU's.",
            );
            show_recording(&mut view, example, part);
            return view;
        }
        let mut table =
            vec![vec![String::new(), format!("median of {REPEATS}"), "middle half".into()]];
        for (label, samples) in &self.rows {
            let (low, high) = samples.spread();
            let median = format!("{} ms", rounded(samples.median()));
            table.push(vec![
                label.clone(),
                median,
                format!("{} to {}", rounded(low), rounded(high)),
            ]);
        }
        view.table(&table);
        let bars: Vec<_> =
            self.rows.iter().map(|(label, samples)| (label.as_str(), samples.median())).collect();
        let title = format!("Measured on {}", self.stream.context().name().unwrap_or_default());
        view.drawing(&plot::bars(&title, "ms", &bars), &title, &title);
        view
    }

    fn measure<W: FnMut() -> Result<()>>(
        &mut self,
        label: &str,
        mut work: W,
        time: impl FnOnce(&CudaStream, W) -> Result<Samples>,
    ) -> Result<()> {
        if is_simulator(self.stream.context()) {
            work()?;
        } else {
            self.rows.push((label.into(), time(&self.stream, work)?));
        }
        Ok(self.stream.synchronize()?)
    }
}

fn show_recording(view: &mut View, example: &str, part: &str) {
    let recording = Recording::shipped(example).unwrap_or_default();
    let mut bars: Vec<(&str, f64)> = Vec::new();
    for row in recording.rows.iter().filter(|row| row.unit == "ms") {
        let label = if row.section == part {
            &row.label
        } else if row.label == part {
            &row.section
        } else {
            continue;
        };
        // A cell that ran twice is in the recording twice.
        if bars.iter().all(|(shown, _)| shown != label) {
            bars.push((label, row.value));
        }
    }
    if bars.is_empty() {
        return view.paragraph("The book has no recording of this to show instead.");
    }
    view.paragraph(&format!(
        "{}, by `{}`. Your edits do not change these bars.",
        recording.caption(),
        recording.command
    ));
    let text: Vec<_> =
        bars.iter().map(|(label, value)| format!("{label}: {} ms", rounded(*value))).collect();
    view.drawing(
        &plot::bars(&format!("{part} ({})", recording.card), "ms", &bars),
        &text.join("; "),
        &text.join("\n"),
    );
}

//! Honest timing for the examples: warm runs, medians with their spread, and no simulated times.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use cudarc::driver::sys::CUevent_flags;
use cudarc::driver::{CudaContext, CudaStream};

use crate::internal::recording::Recording;
use crate::lesson::commas;

const WARM_UP_RUNS: usize = 3;
/// Launches between one pair of events. One alone would mostly time the events.
const BATCH: usize = 10;
const SIMULATED_SIZE: usize = 10_007;
/// Names a file to which each row's raw samples are appended, as a line of JSON.
const SAMPLES_VARIABLE: &str = "FIRST_KERNEL_SAMPLES";

/// Repeated measurements of one thing, in milliseconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples(Vec<f64>);

impl Samples {
    /// Times `work` on the host's clock, after warming up. `work` must wait for the device itself.
    ///
    /// # Errors
    /// The first error from `work`.
    pub fn by_clock(repeats: usize, mut work: impl FnMut() -> Result<()>) -> Result<Self> {
        Self::collect(repeats, || milliseconds(&mut work))
    }

    /// Times on the device's clock what `work` queues on `stream`, after warming up. Each sample is
    /// the mean of ten runs queued back to back.
    ///
    /// # Errors
    /// The first error from `work` or from the driver.
    pub fn by_events(
        stream: &CudaStream,
        repeats: usize,
        mut work: impl FnMut() -> Result<()>,
    ) -> Result<Self> {
        let new_event = || stream.context().new_event(Some(CUevent_flags::CU_EVENT_DEFAULT));
        let (start, end) = (new_event()?, new_event()?);
        Self::collect(repeats, || {
            // With one run ahead of the first event, the device is busy while the host queues the rest.
            work()?;
            start.record(stream)?;
            (0..BATCH).try_for_each(|_| work())?;
            end.record(stream)?;
            Ok(f64::from(start.elapsed_ms(&end)?) / BATCH as f64)
        })
    }

    fn collect(repeats: usize, mut sample: impl FnMut() -> Result<f64>) -> Result<Self> {
        let mut samples =
            (0..WARM_UP_RUNS + repeats.max(1)).map(|_| sample()).collect::<Result<Vec<_>>>()?;
        Ok(Self(samples.split_off(WARM_UP_RUNS)))
    }

    /// The samples, in the order they were taken.
    pub fn values(&self) -> &[f64] {
        &self.0
    }

    /// The middle sample.
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The range that holds the middle half of the samples.
    pub fn spread(&self) -> (f64, f64) {
        (self.quantile(0.25), self.quantile(0.75))
    }

    fn quantile(&self, fraction: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        let position = fraction * (sorted.len() - 1) as f64;
        let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
        below + (above - below) * position.fract()
    }
}

/// Times the parts of an example and prints them as a table.
///
/// On the simulator each part runs once, so that its results can be checked, and no time is printed:
/// the methods return NaN, and [`finish`](Self::finish) shows the book's run on a real GPU instead.
pub struct Bench {
    example: String,
    repeats: usize,
    is_simulated: bool,
    section: String,
}

impl Bench {
    /// Prints the device's name. `example` names the recording to show on the simulator.
    ///
    /// # Errors
    /// If the driver cannot name the device.
    pub fn start(ctx: &CudaContext, example: &str, repeats: usize) -> Result<Self> {
        let is_simulated = crate::is_simulator(ctx);
        println!("Device: {}", ctx.name()?);
        if !is_simulated {
            println!(
                "Times are medians of {repeats} warm runs; the middle half of the runs is in brackets."
            );
            if cfg!(debug_assertions) {
                eprintln!(
                    "warning: this is a debug build, so the CPU's times are far too long. Add `--release`."
                );
            }
        }
        Ok(Self { example: example.into(), repeats, is_simulated, section: String::new() })
    }

    /// The sizes to run: the one from `--size` if given; else `usual` on a GPU, and a small one on
    /// the simulator.
    pub fn sizes(&self, chosen: Option<usize>, usual: &[usize]) -> Vec<usize> {
        chosen
            .or(self.is_simulated.then_some(SIMULATED_SIZE))
            .map_or(usual.into(), |size| vec![size])
    }

    /// Starts a part of the table.
    pub fn section(&mut self, title: impl Into<String>) {
        self.section = title.into();
        println!("\n{}", self.section);
    }

    /// Prints and returns the median of [`Samples::by_clock`].
    ///
    /// # Errors
    /// The first error from `work`.
    pub fn clock(&self, label: &str, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
        if self.is_simulated {
            self.untimed(label, work)
        } else {
            self.times(label, &Samples::by_clock(self.repeats, &mut work)?)
        }
    }

    /// Prints and returns the median of [`Samples::by_events`].
    ///
    /// # Errors
    /// The first error from `work` or from the driver.
    pub fn events(
        &self,
        label: &str,
        stream: &CudaStream,
        mut work: impl FnMut() -> Result<()>,
    ) -> Result<f64> {
        if self.is_simulated {
            return self.untimed(label, || work().and_then(|()| Ok(stream.synchronize()?)));
        }
        self.times(label, &Samples::by_events(stream, self.repeats, work)?)
    }

    /// Prints and returns the median of the milliseconds that `sample` measures in its own way.
    ///
    /// # Errors
    /// The first error from `sample`.
    pub fn sampled(&self, label: &str, mut sample: impl FnMut() -> Result<f64>) -> Result<f64> {
        if self.is_simulated {
            self.untimed(label, || sample().map(drop))
        } else {
            self.times(label, &Samples::collect(self.repeats, sample)?)
        }
    }

    /// Times something that happens only once, and returns its result.
    ///
    /// # Errors
    /// The error from `work`.
    pub fn once<T>(&self, label: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = work()?;
        if self.is_simulated {
            say_it_ran(label);
        }
        self.figure(label, start.elapsed().as_secs_f64() * 1e3, "ms");
        Ok(result)
    }

    /// Prints a figure worked out from times, such as a bandwidth. The simulator prints none.
    pub fn figure(&self, label: &str, value: f64, unit: &str) {
        if !self.is_simulated {
            println!("{}", row(label, &rounded(value), unit).trim_end());
        }
    }

    /// Prints an exact number that a GPU reports or a run yields. The simulator prints none.
    pub fn count(&self, label: &str, value: usize, unit: &str) {
        if !self.is_simulated {
            println!("{}", row(label, &commas(value), unit).trim_end());
        }
    }

    /// Call this last, once every result has been verified.
    pub fn finish(self) {
        println!("\nAll results match the CPU's.");
        if !self.is_simulated {
            return;
        }
        println!("The simulator's speed says nothing about a GPU's, so nothing was timed.");
        if let Some(recording) = Recording::shipped(&self.example) {
            println!("\n{}:\n| $ {}", recording.caption(), recording.command);
            recording.output.iter().for_each(|line| println!("{}", format!("| {line}").trim_end()));
        }
    }

    fn untimed(&self, label: &str, work: impl FnOnce() -> Result<()>) -> Result<f64> {
        work()?;
        say_it_ran(label);
        Ok(f64::NAN)
    }

    fn times(&self, label: &str, samples: &Samples) -> Result<f64> {
        let (low, high) = samples.spread();
        println!(
            "{}  ({} to {})",
            row(label, &rounded(samples.median()), "ms"),
            rounded(low),
            rounded(high)
        );
        if let Some(path) = crate::internal::setting(SAMPLES_VARIABLE) {
            let line = serde_json::json!({ "section": self.section, "label": label, "ms": samples.values() });
            writeln!(std::fs::File::options().create(true).append(true).open(path)?, "{line}")?;
        }
        Ok(samples.median())
    }
}

/// Three significant digits, or all of those before the point: `0.00441`, `12.6`, `3,047`.
pub fn rounded(value: f64) -> String {
    if !value.is_normal() {
        return value.to_string();
    }
    let exponent = format!("{value:.2e}")
        .split_once('e')
        .and_then(|(_, exponent)| exponent.parse().ok())
        .unwrap_or(0i32);
    commas(format!("{value:.*}", (2 - exponent).max(0) as usize))
}

fn row(label: &str, number: &str, unit: &str) -> String {
    format!("  {label:<36}  {number:>8} {unit}")
}

fn say_it_ran(label: &str) {
    println!("{}", row(label, "ran", "").trim_end());
}

fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warm_up_runs_and_outliers_do_not_move_the_median() {
        let mut times = [900.0, 90.0, 9.0, 3.0, 1.0, 500.0, 2.0, 4.0].into_iter();
        let samples = Samples::collect(5, || Ok(times.next().unwrap())).unwrap();
        assert_eq!((samples.median(), samples.spread()), (3.0, (2.0, 4.0)));
    }

    #[test]
    fn figures_have_three_digits() {
        assert_eq!(
            [0.004_412, 0.999_6, 12.64, 3047.2, 0.0].map(rounded),
            ["0.00441", "1.00", "12.6", "3,047", "0"]
        );
    }

    #[test]
    fn a_printed_row_reads_back() {
        let output = vec!["50 million".into(), row("copy in", "1,234", "ms") + "  (1 to 2)"];
        let recording = Recording { output, ..Default::default() };
        let read = &recording.rows()[0];
        assert_eq!(
            (read.section, read.label, read.value, read.unit),
            ("50 million", "copy in", 1234.0, "ms")
        );
    }
}

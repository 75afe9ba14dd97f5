//! The table of times that an example prints.

use anyhow::Result;
use cudarc::driver::{CudaContext, CudaStream};
use first_kernel_host::is_simulator;
use first_kernel_views::commas;

use super::progress::Progress;
use super::samples::{Samples, time_once};
use crate::lesson::verify::Tally;
use crate::recording::{
    ROWS_VARIABLE, Recording, Row, SAMPLES_VARIABLE, SampleLine, append, table_line,
};

const SIMULATED_SIZE: usize = 10_007;

/// Times the parts of an example and prints them as a table.
///
/// On the simulator each part runs once, so that its results can be checked, and no time is printed:
/// the methods return NaN, and [`finish`](Self::finish) shows the book's run on a real GPU instead.
pub struct Bench {
    example: String,
    repeats: usize,
    is_simulated: bool,
    section: String,
    checked_before: Tally,
}

impl Bench {
    /// Prints the device's name. `example` names the recording to show on the simulator.
    ///
    /// # Errors
    /// If the driver cannot name the device.
    pub fn start(ctx: &CudaContext, example: &str, repeats: usize) -> Result<Self> {
        let is_simulated = is_simulator(ctx);
        println!("Device: {}", ctx.name()?);
        if !is_simulated {
            println!(
                "Times are medians of {repeats} warm runs. The middle half of the runs is in \
                 brackets."
            );
            if cfg!(debug_assertions) {
                eprintln!(
                    "warning: this is a debug build, so the CPU's times are far too long. Add `--release`."
                );
            }
        }
        Ok(Self {
            example: example.into(),
            repeats,
            is_simulated,
            section: String::new(),
            checked_before: Tally::now(),
        })
    }

    /// The sizes to run: the one from `--size` if given; else `usual` on a GPU, and a small one on
    /// the simulator.
    pub fn sizes(&self, chosen: Option<usize>, usual: &[usize]) -> Vec<usize> {
        match chosen {
            Some(size) => vec![size],
            None if self.is_simulated => vec![SIMULATED_SIZE],
            None => usual.into(),
        }
    }

    /// Like [`sizes`](Self::sizes), for an example that runs one size.
    pub fn size(&self, chosen: Option<usize>, usual: usize) -> usize {
        self.sizes(chosen, &[usual])[0]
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
            work()?;
            return Ok(untimed(label));
        }
        self.timed(label, || Samples::by_clock(self.repeats, work))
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
            work()?;
            stream.synchronize()?;
            return Ok(untimed(label));
        }
        self.timed(label, || Samples::by_events(stream, self.repeats, work))
    }

    /// Prints and returns the median of the milliseconds that `sample` measures in its own way.
    ///
    /// # Errors
    /// The first error from `sample`.
    pub fn sampled(&self, label: &str, mut sample: impl FnMut() -> Result<f64>) -> Result<f64> {
        if self.is_simulated {
            sample()?;
            return Ok(untimed(label));
        }
        self.timed(label, || Samples::collect(self.repeats, sample))
    }

    /// Times something that happens only once, and returns its result.
    ///
    /// # Errors
    /// The error from `work`.
    pub fn once<T>(&self, label: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (result, milliseconds) = time_once(work)?;
        if self.is_simulated {
            untimed(label);
        }
        self.figure(label, milliseconds, "ms");
        Ok(result)
    }

    /// Prints a figure worked out from times, such as a bandwidth. The simulator prints none.
    pub fn figure(&self, label: &str, value: f64, unit: &str) {
        self.report(&Row::new(&self.section, label, value, unit));
    }

    /// Prints an exact number that a GPU reports or a run yields. The simulator prints none.
    pub fn count(&self, label: &str, value: usize, unit: &str) {
        self.report(&Row { is_exact: true, ..Row::new(&self.section, label, value as f64, unit) });
    }

    /// Call this last. It says how many results [`verify`](crate::lesson::verify) has checked on
    /// this thread since the start, and claims a match only if there were some and all were right.
    pub fn finish(self) {
        println!("\n{}", closing_line(Tally::since(self.checked_before)));
        if !self.is_simulated {
            return;
        }
        println!("The simulator's speed says nothing about a GPU's, so nothing was timed.");
        if let Some(recording) = Recording::shipped(&self.example) {
            println!("\n{}:\n| $ {}", recording.caption(), recording.command);
            for line in &recording.output {
                println!("{}", format!("| {line}").trim_end());
            }
        }
    }

    fn timed(&self, label: &str, measure: impl FnOnce() -> Result<Samples>) -> Result<f64> {
        let progress = Progress::show(&table_line(label, "timing", ""));
        let samples = measure()?;
        drop(progress);
        self.report(&Row::of_samples(&self.section, label, samples.median(), samples.spread()));
        let (section, label) = (self.section.clone(), label.into());
        append(SAMPLES_VARIABLE, &SampleLine { section, label, ms: samples.values().into() })?;
        Ok(samples.median())
    }

    fn report(&self, row: &Row) {
        if self.is_simulated {
            return;
        }
        println!("{row}");
        if let Err(error) = append(ROWS_VARIABLE, row) {
            eprintln!("warning: cannot write to the file that {ROWS_VARIABLE} names: {error}");
        }
    }
}

/// Says that the work ran, and returns the time that the simulator has to offer.
fn untimed(label: &str) -> f64 {
    println!("{}", table_line(label, "ran", ""));
    f64::NAN
}

fn closing_line(Tally { right, wrong }: Tally) -> String {
    if wrong > 0 {
        format!("Wrong results: {} of the {} checked.", commas(wrong), commas(right + wrong))
    } else if right == 0 {
        "No result was checked with `lesson::verify`.".into()
    } else {
        format!("All results match the CPU's ({} checked).", commas(right))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::verify;

    #[test]
    fn a_match_is_claimed_only_for_what_was_verified_since_the_start() {
        verify(&[7], |_| 7).unwrap();
        let start = Tally::now();
        let says = || closing_line(Tally::since(start));
        assert_eq!(says(), "No result was checked with `lesson::verify`.");
        verify(&[0; 0], |_| 0).unwrap();
        assert_eq!(says(), "No result was checked with `lesson::verify`.");
        verify(&[0, 1, 2], |i| i).unwrap();
        assert_eq!(says(), "All results match the CPU's (3 checked).");
        verify(&[0, 5], |i| i).unwrap_err();
        assert_eq!(says(), "Wrong results: 1 of the 5 checked.");
    }
}

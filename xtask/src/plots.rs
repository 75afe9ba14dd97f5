//! Draws a plot from the rows of a recording, as a file in `book/plots` describes it.

use anyhow::{Context, Result, bail, ensure};
use first_kernel_lessons::recording::{Recording, Row};
use first_kernel_views::commas;
use first_kernel_views::plot::{self, Axis};
use serde::Deserialize;

use crate::files;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plan {
    recording: String,
    title: String,
    /// Only rows in this unit are drawn.
    unit: String,
    #[serde(default)]
    bars: Vec<Bar>,
    #[serde(default)]
    lines: Vec<Line>,
    #[serde(default)]
    x_label: String,
    #[serde(default)]
    log_x: bool,
    #[serde(default)]
    log_y: bool,
    /// The x of each point.
    #[serde(default)]
    x: Vec<u64>,
    roofline: Option<Roofline>,
}

/// What one row of the example `intensity` works on. `x` lists its rounds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Roofline {
    elements: f64,
    bytes_an_element: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bar {
    section: String,
    row: String,
    name: Option<String>,
}

/// Names a row for each x, which takes the place of `{x}`. `{s}` is the ending of a plural.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    name: String,
    section: String,
    row: String,
}

pub fn draw(path: &str, recordings: &[(String, Recording)]) -> Result<String> {
    let plan: Plan =
        toml::from_str(&files::read(path)?).with_context(|| format!("{path} is not a plot"))?;
    let (_, recording) = recordings
        .iter()
        .find(|(name, _)| *name == plan.recording)
        .with_context(|| format!("{path}: no such recording"))?;
    let title = format!("{} ({})", plan.title, recording.card);
    let svg = if let Some(roofline) = &plan.roofline {
        plan.draw_roofline(&title, &recording.rows, roofline)
    } else if plan.lines.is_empty() {
        plan.draw_bars(&title, &recording.rows)
    } else {
        plan.draw_lines(&title, &recording.rows)
    };
    Ok(svg.with_context(|| format!("cannot draw {path}"))? + "\n")
}

impl Plan {
    fn value(&self, rows: &[Row], section: &str, label: &str) -> Option<f64> {
        let is_it =
            |row: &&Row| row.section == section && row.label == label && row.unit == self.unit;
        Some(rows.iter().find(is_it)?.value)
    }

    fn draw_bars(&self, title: &str, rows: &[Row]) -> Result<String> {
        let mut bars = Vec::new();
        for bar in &self.bars {
            let value = self.value(rows, &bar.section, &bar.row);
            let value = value.with_context(|| format!("there is no row `{}`", bar.row))?;
            bars.push((bar.name.as_deref().unwrap_or(&bar.row), value));
        }
        Ok(plot::bars(title, &self.unit, &bars))
    }

    fn draw_roofline(&self, title: &str, rows: &[Row], job: &Roofline) -> Result<String> {
        let figure = |section: &str, label: &str| {
            let row = rows.iter().find(|row| row.section == section && row.label == label);
            row.map(|row| row.value).with_context(|| format!("there is no row `{label}`"))
        };
        // A round is an FMA, which is two operations.
        let intensity = |rounds: f64| 2.0 * rounds / job.bytes_an_element;
        let mut measured = Vec::new();
        for &rounds in &self.x {
            let ms = figure("f32", &fill("{x} round{s}", rounds))?;
            let operations = 2.0 * rounds as f64 * job.elements;
            measured.push((intensity(rounds as f64), operations / ms / 1e9));
        }
        let [(first, _), .., (last, _)] = measured[..] else { bail!("it has too few points") };
        let peak = 2.0 * figure("The card", "f32 arithmetic")?;
        let ridge = intensity(figure("The card", "f32 turning point")?);
        let roof = vec![(first, peak * first / ridge), (ridge, peak), (last, peak)];
        let series = [("the roof: the card's ratings", roof), ("chapter 13's kernel", measured)];
        Ok(plot::lines(title, axis(&self.x_label, true), axis(&self.unit, true), &series))
    }

    fn draw_lines(&self, title: &str, rows: &[Row]) -> Result<String> {
        let mut series = Vec::new();
        for line in &self.lines {
            let mut points = Vec::new();
            // A run may stop early, but a gap is a mistake in the plan.
            for (index, &x) in self.x.iter().enumerate() {
                if let Some(y) = self.value(rows, &fill(&line.section, x), &fill(&line.row, x)) {
                    ensure!(points.len() == index, "the line `{}` has a gap before {x}", line.name);
                    points.push((x as f64, y));
                }
            }
            ensure!(points.len() > 1, "the line `{}` has too few rows", line.name);
            series.push((line.name.as_str(), points));
        }
        let x = axis(&self.x_label, self.log_x);
        Ok(plot::lines(title, x, axis(&self.unit, self.log_y), &series))
    }
}

fn fill(template: &str, x: u64) -> String {
    template.replace("{x}", &commas(x)).replace("{s}", if x == 1 { "" } else { "s" })
}

fn axis(label: &str, is_logarithmic: bool) -> Axis<'_> {
    if is_logarithmic { Axis::Logarithmic(label) } else { Axis::Linear(label) }
}

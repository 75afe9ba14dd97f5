//! A report, for a person at a terminal.

use first_kernel_words::{commas, counted, visible};

use super::profile::Profiles;
use super::report::{LaunchReport, Report, Verdict};
use super::summary::Summary;
use super::value::Value;

pub fn print(report: &Report) {
    let Some(device) = &report.device else { return };
    if report.launches.is_empty() {
        return;
    }
    println!("Device: {device}");
    for launch in &report.launches {
        print_launch(launch, device, report.profile.is_some());
    }
    if !report.buffers.is_empty() {
        println!();
    }
    for buffer in report.buffers.iter().map(Summary::of) {
        println!("{}", figures(&buffer));
        for line in buffer.excerpt.lines() {
            println!("    {line}");
        }
    }
    if let Some(profiles) = &report.profile {
        print_profiles(profiles);
    }
    if let Some(conclusion) = conclusion(report) {
        println!("\n{conclusion}");
    }
}

fn print_launch(launch: &LaunchReport, device: &str, wants_profile: bool) {
    println!("\nLine {}: {}", launch.line, visible(&launch.text));
    if let Some(note) = &launch.note {
        println!("{note}");
    }
    if !launch.printed.is_empty() {
        println!("\n{}", visible(launch.printed.trim_end_matches('\n')));
    }
    for warning in &launch.warnings {
        eprintln!("\n{}", warning.message);
    }
    for finding in &launch.findings {
        println!("\n{}", finding.message);
    }
    // Beside a profile, a picture is shown only for a mistake.
    let is_drawn = !wants_profile || !launch.findings.is_empty();
    if let Some(picture) = launch.picture.as_ref().filter(|_| is_drawn) {
        println!("\n{picture}");
    }
    if launch.ran_on.is_none() {
        println!("\nNot launched on {device}. What you see comes from the simulator.");
    }
}

fn print_profiles(profiles: &Profiles) {
    for profile in &profiles.kernels {
        println!("\n{}", visible(&profile.to_string()));
    }
    if let Some(table) = first_kernel_sim::side_by_side(&profiles.kernels) {
        println!("\n{table}");
    }
    for line in &profiles.missing {
        println!(
            "\nThe launch on line {line} has no profile. A profile needs a whole run on the simulator, \
             with no mistake."
        );
    }
}

/// Such as `` `out`: 10 × float, from 0.0 to 9.0, sum 45.0 ``.
pub fn figures(buffer: &Summary) -> String {
    let size = match buffer.width {
        Some(width) => format!("{} of {}", counted(buffer.len / width, "row"), commas(width)),
        None => commas(buffer.len),
    };
    let mut text = format!("`{}`: {size} × {}", buffer.name, buffer.element);
    if let (Some(min), Some(max), Some(sum)) = (buffer.min, buffer.max, buffer.sum) {
        text += &format!(", from {min} to {max}, sum {}", shortened(sum));
    }
    if buffer.nans > 0 {
        text += &format!(", {}", counted(buffer.nans, "NaN"));
    }
    if buffer.unwritten > 0 {
        text += &format!(", {} not written", commas(buffer.unwritten));
    }
    text
}

/// A sum of floats has a double's digits, of which the last are noise.
fn shortened(sum: Value) -> Value {
    match sum {
        Value::Double(double) if double.abs() >= 1e7 => Value::Double(double.round()),
        Value::Double(double) => Value::Double(format!("{double:.7e}").parse().unwrap_or(double)),
        _ => sum,
    }
}

/// It claims no more than was checked.
pub fn conclusion(report: &Report) -> Option<String> {
    let warnings: usize = report.launches.iter().map(|launch| launch.warnings.len()).sum();
    let is_checked = report.launches.iter().all(|launch| launch.checked);
    let mut text = if is_checked { "No mistake found" } else { "No fault on the GPU" }.to_owned();
    if warnings > 0 {
        text += &format!(", but {}", counted(warnings, "warning"));
    }
    if report.has_main {
        text += ". `main` was left out, and was not checked: `first-kernel exec` runs it";
    }
    text += &match report.expectations {
        0 => ". Whether the values are right is for you to judge.".into(),
        1 => ". The `expect` comment holds.".into(),
        count => format!(". All {count} `expect` comments hold."),
    };
    if let Some(note) = &report.note {
        text += &format!("\n{note}");
    }
    (report.verdict == Verdict::Clean).then_some(text)
}

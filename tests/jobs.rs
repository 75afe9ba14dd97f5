//! The judge's bound with no GPU, against the jobs that a GPU has run.

use common::{example, expect};
use first_kernel_lessons::recording::Recording;
use rayon::prelude::*;

const JOBS: [(&str, &str); 4] = [
    ("two_jobs", "smooth"),
    ("two_jobs", "echo"),
    ("two_chains", "heat"),
    ("two_chains", "nearest"),
];

fn on_simulator(program: &str, flags: &[&str]) -> String {
    let mut command = example(program);
    command.args(flags).env("FIRST_KERNEL_DEVICE", "sim");
    expect(&mut command, true, &["match the CPU", "A bound, not a measurement"])
}

/// The number in the program's own row with this label.
fn figure(text: &str, label: &str) -> f64 {
    let row = text.lines().find_map(|line| line.trim_start().strip_prefix(label)).expect(text);
    row.split_whitespace().next().unwrap().replace(',', "").parse().unwrap()
}

#[test]
fn no_recorded_job_beats_its_bound() {
    JOBS.par_iter().for_each(|(program, job)| {
        let text = on_simulator(program, &["--job", job]);
        let rows = Recording::shipped(&format!("jobs_{job}")).unwrap().rows;
        let at_largest_size = |label: &str| {
            rows.iter()
                .rev()
                .find(|row| row.unit == "ms" && row.label.contains(label))
                .unwrap()
                .value
        };
        let bound = figure(&text, "round trip, at least");
        assert!(figure(&text, "kernels, at least") < at_largest_size("alone"), "{text}");
        assert!(bound < at_largest_size("pinned round trip"), "{text}");
        assert!(bound < at_largest_size("ordinary round trip"), "{text}");
        // A bound of nothing would hold too. Launches, which it leaves out, are most of `heat`.
        let measured = at_largest_size("pinned round trip");
        if *job == "heat" {
            let estimate = figure(&text, "round trip, about");
            assert!((measured / 3.0..measured * 3.0).contains(&estimate), "{text}");
        } else {
            assert!(bound > measured / 8.0, "{text}");
        }
    });
}

#[test]
fn counts_are_scaled_to_the_real_size() {
    let text = on_simulator("two_chains", &["--job", "heat"]);
    assert_eq!(figure(&text, "launches"), 1000.0);
    assert_eq!(figure(&text, "copied over PCIe"), 8.0);
    assert_eq!(figure(&text, "touched by the kernels"), 8000.0);
    assert_eq!(figure(&text, "f32 and f64 operations"), 4000.0);
}

#[test]
fn a_size_that_the_simulator_cannot_finish_is_checked_smaller() {
    let text = on_simulator("two_jobs", &["--job", "echo", "--size", "1e7"]);
    assert!(text.contains("10,000,000 results would take the simulator too long"), "{text}");
    assert_eq!(figure(&text, "f32 and f64 operations"), 20_000.0);
}

#[test]
fn a_search_is_right_with_fewer_points_than_it_keeps() {
    for size in ["1", "7", "8", "33"] {
        expect(example("two_chains").args(["--job", "nearest", "--size", size]), true, &["match"]);
    }
}

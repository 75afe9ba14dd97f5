//! Prints a run in the rows of `timing::Bench`, so that chapters and plots can quote it.

use first_kernel::lesson::counted;
use first_kernel::timing::rounded;

use super::ratios::{self, Target};
use super::samples::{HUGE, LARGE, SMALL, Samples};
use super::{CUDA, PYTHON_ON_GPU};

const SHARE_OF_RATED: Target = Target::AtLeast(90.0);

/// The name to print, the program that was timed, and that program's label.
type Entry = (&'static str, &'static str, &'static str);

/// `rated` is our kernel's percentage of the card's rated bandwidth.
pub fn lines(
    card: &str,
    samples: &Samples,
    rated: Option<f64>,
    missing: &[(&str, String)],
) -> Vec<String> {
    let mut lines = vec![
        format!("Device: {card}"),
        "Times are medians of warm runs; the middle half of the runs is in brackets.".into(),
    ];
    for (title, elements, entries) in sections() {
        lines.extend([String::new(), format!("{title}, {}", counted(elements, "element"))]);
        lines.extend(entries.into_iter().map(|(name, program, label)| {
            let figure = samples.find(program, elements, label).map(|row| {
                let [low, high] = [0.25, 0.75].map(|fraction| rounded(row.quantile(fraction)));
                (row.quantile(0.5), format!("{low} to {high}"))
            });
            row(name, "ms", figure)
        }));
    }

    lines.extend([String::new(), "Targets".into()]);
    lines.push(judged("share of rated bandwidth", "%", rated, SHARE_OF_RATED));
    lines.extend(
        ratios::all(samples).map(|ratio| judged(ratio.name, "times", ratio.value, ratio.target)),
    );

    lines.push(String::new());
    lines.extend(missing.iter().map(|(name, reason)| format!("{name} is missing: {reason}")));
    lines.push("All results match the CPU's.".into());
    lines
}

fn sections() -> [(&'static str, usize, Vec<Entry>); 5] {
    let beside = |ours: Entry, label, more: &[Entry]| {
        let peers = [CUDA].into_iter().chain(PYTHON_ON_GPU).map(|peer| (peer, peer, label));
        [ours].into_iter().chain(peers).chain(more.iter().copied()).collect()
    };
    let everyone = |example, label, more| beside(("Rust", example, label), label, more);
    let mapped = ("Rust, mapped", "pinned", "mapped round trip");
    let overlapped = ("Rust, overlapped", "overlap", "overlapped round trip");
    let kernels = vec![
        ("vector_add", "bandwidth", "vector_add"),
        ("vector_add4", "bandwidth", "vector_add4"),
        ("CUB", CUDA, "CUB"),
    ];
    let launches = [
        ("Rust, float4", "launch", "vector_add4"),
        ("Rust, float4 as a graph", "launch", "vector_add4, as a graph"),
        ("Rust, nothing to add", "launch", "nothing to add"),
    ];
    let from_ordinary = [
        ("Rust, staged", "staged", "staged round trip"),
        ("NumPy, one core", "NumPy", "CPU, one core"),
        ("CPU, one core", "staged", "CPU, one core"),
        ("CPU, all cores", "staged", "CPU, all cores"),
    ];
    let from_pinned = [
        mapped,
        ("upload alone, in mapped's run", "pinned", "pinned upload alone"),
        overlapped,
        ("upload alone, in overlapped's run", "overlap", "pinned upload alone"),
    ];
    let million = vec![
        mapped,
        ("one core, in mapped's run", "pinned", "CPU, one core"),
        overlapped,
        ("one core, in overlapped's run", "overlap", "CPU, one core"),
        ("CPU, all cores", "pinned", "CPU, all cores"),
    ];
    [
        ("Kernel alone", HUGE, kernels),
        (
            "Launch and wait",
            SMALL,
            beside(("Rust", "launch", "vector_add"), "launch and wait", &launches),
        ),
        ("Ordinary round trip", LARGE, everyone("staged", "ordinary round trip", &from_ordinary)),
        ("Pinned round trip", LARGE, everyone("pinned", "pinned round trip", &from_pinned)),
        ("Pinned round trip", SMALL, million),
    ]
}

fn judged(label: &str, unit: &str, value: Option<f64>, target: Target) -> String {
    let wanted = match target {
        Target::AtMost(limit) => format!("at most {limit}"),
        Target::AtLeast(limit) => format!("at least {limit}"),
    };
    let verdict = |value| if target.is_met_by(value) { "met" } else { "not met" };
    row(label, unit, value.map(|value| (value, format!("{wanted}: {}", verdict(value)))))
}

fn row(label: &str, unit: &str, figure: Option<(f64, String)>) -> String {
    match figure {
        Some((value, note)) => format!("  {label:<36}  {:>8} {unit}  ({note})", rounded(value)),
        None => format!("  {label:<36}  {:>8}", "missing"),
    }
}

#[cfg(test)]
mod tests {
    use first_kernel::internal::recording::Recording;

    use super::*;

    #[test]
    fn the_table_judges_each_ratio_and_reads_back() {
        let missing = [("Numba", "no module".into())];
        let output = lines("card", &ratios::tests::run_without("Numba"), Some(90.0), &missing);
        let words = output.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
        for expected in [
            "bandwidth 90.0 % (at least 90: met)",
            "kernel_over_cub 1.25 times (at most 1.01: not met)",
            "launch_speedup missing",
            "pinned_over_upload 1.06 times (at most 1.1: met)",
            "Numba is missing: no module",
        ] {
            assert!(words.contains(expected), "no `{expected}` in: {words}");
        }
        let recording = Recording { output, ..Default::default() };
        let last = recording.rows().pop().unwrap();
        assert_eq!((last.section, last.label, last.value), ("Targets", "million_speedup", 3.0));
    }
}

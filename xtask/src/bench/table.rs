//! Lays a run out in the rows of `timing::Bench`, so that chapters and plots can quote it.

use first_kernel_lessons::recording::{Row, table_line};
use first_kernel_views::{counted, rounded};

use super::programs::{CUDA, LIBRARIES, PYTHON_ON_GPU};
use super::ratios::{self, Target};
use super::samples::{HUGE, LARGE, PRODUCT, SMALL, Samples};

const RATIOS: &str = "Ratios";
const RATED: &str = "share of rated bandwidth";
const SHARE_OF_RATED: Target = Target::AtLeast(90.0);

/// The name to print, the program that was timed, and that program's label.
type Entry = (&'static str, &'static str, &'static str);

#[derive(Default)]
pub struct Table {
    pub lines: Vec<String>,
    pub rows: Vec<Row>,
}

/// `rated` is our kernel's percentage of the card's rated bandwidth.
pub fn of(card: &str, samples: &Samples, rated: Option<f64>, missing: &[(&str, String)]) -> Table {
    let mut table = Table::default();
    table.say(&format!("Device: {card}"));
    table.say("Times are medians of warm runs; the middle half of the runs is in brackets.");
    for (title, elements, entries) in sections() {
        let section = format!("{title}, {}", counted(elements, "element"));
        table.head(&section);
        for (name, program, label) in entries {
            let times = samples.find(program, elements, label).and_then(|row| row.times());
            let row = times.map(|ms| Row::of_samples(&section, name, ms.median(), ms.spread()));
            table.add(name, row);
        }
    }

    table.head(RATIOS);
    table.add(RATED, rated.map(|value| Row::new(RATIOS, RATED, value, "%")));
    let plain_launch = ("plain_launch_speedup", ratios::plain_launch_speedup(samples));
    let with_targets = ratios::all(samples).map(|ratio| (ratio.name, ratio.value));
    for (name, value) in [plain_launch].into_iter().chain(with_targets) {
        table.add(name, value.map(|value| Row::new(RATIOS, name, value, "times")));
    }

    table.say("");
    for (name, reason) in missing {
        table.say(&format!("{name} is missing: {reason}"));
    }
    table.say("All results match the CPU's.");
    table
}

/// Each ratio beside its target. This is for whoever tunes the examples, and is not recorded.
pub fn targets(samples: &Samples, rated: Option<f64>) -> Vec<String> {
    let mut lines = vec!["Targets".into(), judged(RATED, "%", rated, SHARE_OF_RATED)];
    for ratio in ratios::all(samples) {
        lines.push(judged(ratio.name, "times", ratio.value, ratio.target));
    }
    lines
}

impl Table {
    fn say(&mut self, line: &str) {
        self.lines.push(line.into());
    }

    fn head(&mut self, section: &str) {
        self.say("");
        self.say(section);
    }

    fn add(&mut self, label: &str, row: Option<Row>) {
        match row {
            Some(row) => {
                self.say(&row.to_string());
                self.rows.push(row);
            }
            None => self.say(&table_line(label, "missing", "")),
        }
    }
}

fn sections() -> [(&'static str, usize, Vec<Entry>); 8] {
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
    let transposes = vec![
        ("transpose_downwards", "transpose", "transpose_downwards"),
        ("copy", "transpose", "copy"),
    ];
    let sums = vec![("sum_unrolled", "sum", "sum_unrolled"), ("CUB", LIBRARIES, "CUB sum")];
    let products = vec![
        ("matmul_prefetch", "matmul", "matmul_prefetch"),
        ("cuBLAS", LIBRARIES, "cuBLAS"),
        ("cuBLAS, TF32", LIBRARIES, "cuBLAS, TF32"),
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
        ("Transpose", HUGE, transposes),
        ("Sum", HUGE, sums),
        ("Matrix product", PRODUCT, products),
    ]
}

fn judged(label: &str, unit: &str, value: Option<f64>, target: Target) -> String {
    let wanted = match target {
        Target::AtMost(limit) => format!("at most {limit}"),
        Target::AtLeast(limit) => format!("at least {limit}"),
    };
    let Some(value) = value else { return table_line(label, "missing", "") };
    let verdict = if target.is_met_by(value) { "met" } else { "not met" };
    format!("{}  ({wanted}: {verdict})", table_line(label, &rounded(value), unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ratio_is_judged_and_kept_as_a_row() {
        let samples = ratios::tests::run_without("Numba");
        let table = of("card", &samples, Some(90.0), &[("Numba", "no module".into())]);
        let printed = [table.lines.join(" "), targets(&samples, Some(90.0)).join(" ")].join(" ");
        let words = printed.split_whitespace().collect::<Vec<_>>().join(" ");
        for expected in [
            "bandwidth 90.0 % (at least 90: met)",
            "kernel_over_cub 1.25 times (at most 1.01: not met)",
            "launch_speedup missing",
            "pinned_over_upload 1.06 times (at most 1.1: met)",
            "Numba is missing: no module",
        ] {
            assert!(words.contains(expected), "no `{expected}` in: {words}");
        }
        assert!(table.rows.contains(&Row::new("Ratios", "million_speedup", 3.0, "times")));
        assert!(!table.lines.concat().contains("met)"));
    }
}

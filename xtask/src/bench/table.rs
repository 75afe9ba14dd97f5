//! Lays a run out in the rows of `timing::Bench`, so that chapters and plots can quote it.

use first_kernel_lessons::recording::{Row, table_line};
use first_kernel_views::{counted, rounded};

use super::ratios::{Ratio, Target};
use super::samples::Samples;
use super::sections::sections;

const RATIOS: &str = "Ratios";
const RATED: &str = "share of rated bandwidth";
const SHARE_OF_RATED: Target = Target::AtLeast(90.0);

#[derive(Default)]
pub struct Table {
    pub lines: Vec<String>,
    pub rows: Vec<Row>,
}

/// `samples` are the first round's. `rated` is our kernel's percentage of the card's rated bandwidth.
pub fn of(
    card: &str,
    samples: &Samples,
    ratios: &[Ratio],
    rated: Option<f64>,
    missing: &[(&str, String)],
) -> Table {
    let mut table = Table::default();
    table.say(&format!("Device: {card}"));
    table.say("Times are medians of warm runs. The middle half of the runs is in brackets.");
    for (title, elements, entries) in sections() {
        let size = counted(elements, "element");
        let section = format!("{title}, {size}");
        table.head(&format!("{}, {size}", in_words(title)));
        for (name, program, label) in entries {
            let times = samples.find(program, elements, label).and_then(|row| row.times());
            let row = times.map(|ms| Row::of_samples(&section, name, ms.median(), ms.spread()));
            table.add(name, row);
        }
    }

    table.head(RATIOS);
    table.add(RATED, rated.map(|value| Row::new(RATIOS, RATED, value, "%")));
    for ratio in ratios {
        table.add_ratio(ratio);
    }
    table.say("");
    for (name, reason) in missing {
        table.say(&format!("{name} is missing: {reason}"));
    }
    table.say("All results match the CPU's.");
    table
}

/// Each ratio beside its target. This is for whoever tunes the examples, and is not recorded.
pub fn targets(ratios: &[Ratio], rated: Option<f64>) -> Vec<String> {
    let mut lines = vec!["Targets".into(), judged(RATED, &Vec::from_iter(rated), SHARE_OF_RATED)];
    for ratio in ratios {
        lines.extend(ratio.target.map(|target| judged(ratio.name, &ratio.values, target)));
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

    /// The ends of its range are rows too, so that a chapter can quote them.
    fn add_ratio(&mut self, ratio: &Ratio) {
        let row = |label: &str, value| Row::new(RATIOS, label, value, "times");
        let median = ratio.median().map(|value| row(ratio.name, value));
        let (Some(median), &[lowest, .., highest]) = (median.clone(), &ratio.values[..]) else {
            return self.add(ratio.name, median);
        };
        let (low, high, count) = (rounded(lowest), rounded(highest), ratio.values.len());
        self.say(&format!("{}  (median of {count} processes: {low} to {high})", line(&median)));
        self.rows.push(median);
        self.rows.push(row(&format!("{}, lowest", ratio.name), lowest));
        self.rows.push(row(&format!("{}, highest", ratio.name), highest));
    }

    fn add(&mut self, label: &str, row: Option<Row>) {
        match row {
            Some(row) => {
                self.say(&line(&row));
                self.rows.push(row);
            }
            None => self.say(&table_line(in_words(label), "missing", "")),
        }
    }
}

fn line(row: &Row) -> String {
    Row { label: in_words(&row.label).into(), ..row.clone() }.to_string()
}

/// What the table prints for a name. Its rows keep the name, by which pages and plots quote them.
fn in_words(name: &str) -> &str {
    match name {
        "Ordinary round trip" => "Pageable round trip",
        "plain_launch_speedup" => "plain launch: speed-up over Python",
        "kernel_over_cub" => "addition: time relative to CUB",
        "launch_speedup" => "graph allowed: speed-up over Python",
        "pinned_over_upload" => "pinned: time relative to the upload",
        "vec_speedup" => "staged: speed-up over Python",
        "million_speedup" => "a million: speed-up over one core",
        "transpose_over_copy" => "transpose: time relative to a copy",
        "sum_over_cub" => "sum: time relative to CUB",
        "matmul_over_cublas" => "matmul: time relative to cuBLAS",
        "rust_over_cpp" => "Rust kernels: time relative to C++",
        "histogram_over_cub" => "histogram: time relative to CUB",
        "scan_over_cub" => "scan: time relative to CUB",
        "softmax_over_copy" => "softmax: time relative to a copy",
        "token_speedup" => "token: speed-up over PyTorch's graph",
        other => other,
    }
}

fn judged(label: &str, values: &[f64], target: Target) -> String {
    let wanted = match target {
        Target::AtMost(limit) => format!("at most {limit}"),
        Target::AtLeast(limit) => format!("at least {limit}"),
    };
    let met = values.iter().filter(|value| target.is_met_by(**value)).count();
    format!("  {label:<36}  {wanted}: met in {met} of {}", values.len())
}

#[cfg(test)]
mod tests {
    use super::super::ratios::{self, tests::run_without};
    use super::*;

    #[test]
    fn each_ratio_is_judged_in_every_process_and_kept_with_its_range() {
        let mut rounds = ["Numba", "bandwidth", "bandwidth"].map(run_without);
        rounds[1].0.retain(|row| row.program != "overlap");
        let ratios = ratios::all(&rounds);
        let table = of("card", &rounds[0], &ratios, Some(90.0), &[("Numba", "no module".into())]);
        let printed = [table.lines.join(" "), targets(&ratios, Some(90.0)).join(" ")].join(" ");
        let words = printed.split_whitespace().collect::<Vec<_>>().join(" ");
        for expected in [
            "Numba missing",
            "bandwidth at least 90: met in 1 of 1",
            "addition: time relative to CUB 1.25 times graph allowed: speed-up over Python",
            "kernel_over_cub at most 1.01: met in 0 of 1",
            "relative to the upload 1.06 times (median of 3 processes: 1.06 to 1.50)",
            "pinned_over_upload at most 1.1: met in 2 of 3",
            "Numba is missing: no module",
        ] {
            assert!(words.contains(expected), "no `{expected}` in: {words}");
        }
        assert!(table.rows.contains(&Row::new(
            "Ratios",
            "pinned_over_upload, highest",
            1.5,
            "times"
        )));
        assert!(!table.lines.concat().contains("met in"));
        for ratio in &ratios {
            assert_ne!(in_words(ratio.name), ratio.name, "this ratio has no label in words");
        }
    }
}

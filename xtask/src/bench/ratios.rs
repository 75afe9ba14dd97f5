//! The ratios. `x_over_y` is x's time divided by y's; a speedup is the other's divided by ours.

use first_kernel_lessons::timing;

use super::programs::{CUDA, LIBRARIES, PYTHON_ON_GPU, TOKEN_TIME, TRANSFORMERS};
use super::samples::{HUGE, LARGE, PRODUCT, SCORES, SMALL, Samples, WEIGHTS};

/// Each example that makes a fast round trip from pinned memory, and its row.
const TECHNIQUES: [(&str, &str); 2] =
    [("pinned", "mapped round trip"), ("overlap", "overlapped round trip")];

/// Like CuPy and PyTorch, we launch our best kernel.
const TUNED_LAUNCHES: [&str; 2] = ["vector_add4", "vector_add4, as a graph"];

pub struct Ratio {
    pub name: &'static str,
    /// From each process that measured all that it needs, from the lowest to the highest.
    pub values: Vec<f64>,
    pub target: Option<Target>,
}

impl Ratio {
    pub fn median(&self) -> Option<f64> {
        Some(timing::Samples::from_values(self.values.clone())?.median())
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Target {
    pub fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::AtMost(limit) => value <= limit,
            Self::AtLeast(limit) => value >= limit,
        }
    }
}

/// Like against like: every side launches its best kernel plainly, with no graph.
fn plain_launch_speedup(samples: &Samples) -> Option<f64> {
    let theirs = best_peer(samples, SMALL, "launch and wait")?;
    Some(theirs / samples.median("launch", SMALL, "vector_add4")?)
}

/// The best of two would flatter us if the third were faster, so all three must have run.
fn best_peer(samples: &Samples, elements: usize, label: &str) -> Option<f64> {
    let mut best = f64::INFINITY;
    for peer in PYTHON_ON_GPU {
        best = best.min(samples.median(peer, elements, label)?);
    }
    Some(best)
}

/// The worst of the five, so all must have run.
fn rust_over_cpp(samples: &Samples) -> Option<f64> {
    let mut worst = 0.0f64;
    for job in ["addition", "sum", "transpose", "softmax", "GELU"] {
        let time = |language| samples.median("rust_race", HUGE, &format!("{job}, {language}"));
        worst = worst.max(time("Rust")? / time(CUDA)?);
    }
    Some(worst)
}

/// Each round has one process of each program. A ratio is worked out within a round.
pub fn all(rounds: &[Samples]) -> Vec<Ratio> {
    let by_round = Vec::from_iter(rounds.iter().map(in_one_round));
    let mut ratios = Vec::new();
    for (index, (name, _, target)) in in_one_round(&Samples::default()).into_iter().enumerate() {
        let mut values = Vec::from_iter(by_round.iter().filter_map(|round| round[index].1));
        values.sort_by(f64::total_cmp);
        ratios.push(Ratio { name, values, target });
    }
    ratios
}

/// A value is `None` if something that it needs was not measured.
fn in_one_round(samples: &Samples) -> Vec<(&'static str, Option<f64>, Option<Target>)> {
    let time = |program, elements, label| samples.median(program, elements, label);
    let over = |x: Option<f64>, y: Option<f64>| Some(x? / y?);
    let best_peer = |elements, label| best_peer(samples, elements, label);

    let kernel = over(time("bandwidth", HUGE, "vector_add4"), time(CUDA, HUGE, "CUB"));
    let ours = TUNED_LAUNCHES.iter().filter_map(|label| time("launch", SMALL, label));
    let launch = over(best_peer(SMALL, "launch and wait"), ours.reduce(f64::min));
    let pinned = TECHNIQUES.iter().filter_map(|&(example, label)| {
        over(time(example, LARGE, label), time(example, LARGE, "pinned upload alone"))
    });
    let vec =
        over(best_peer(LARGE, "ordinary round trip"), time("staged", LARGE, "staged round trip"));
    // The technique is chosen by its own time, so that a slow run of the CPU cannot pick it.
    let million = TECHNIQUES
        .iter()
        .filter_map(|&(example, label)| Some((example, time(example, SMALL, label)?)))
        .min_by(|x, y| x.1.total_cmp(&y.1))
        .and_then(|(example, ms)| over(time(example, SMALL, "CPU, one core"), Some(ms)));
    // Each chapter's last kernel, even if another was faster in this run.
    let transpose =
        over(time("transpose", HUGE, "transpose_downwards"), time("transpose", HUGE, "copy"));
    let sum = over(time("sum", HUGE, "sum_unrolled"), time(LIBRARIES, HUGE, "CUB sum"));
    let matmul =
        over(time("matmul", PRODUCT, "matmul_prefetch"), time(LIBRARIES, PRODUCT, "cuBLAS"));
    let histogram =
        over(time("histogram", HUGE, "histogram_lanes"), time(LIBRARIES, HUGE, "CUB histogram"));
    let scan = over(time("scan", HUGE, "scan_one_pass"), time(LIBRARIES, HUGE, "CUB scan"));
    let softmax =
        over(time("softmax", SCORES, "softmax_registers"), time("softmax", SCORES, "copy"));
    let token = over(
        time(TRANSFORMERS, WEIGHTS, "step, as a graph"),
        time(TOKEN_TIME, WEIGHTS, "fused, as a graph"),
    );

    let with_targets = [
        ("kernel_over_cub", kernel, Target::AtMost(1.01)),
        ("launch_speedup", launch, Target::AtLeast(1.5)),
        ("pinned_over_upload", pinned.reduce(f64::min), Target::AtMost(1.1)),
        ("vec_speedup", vec, Target::AtLeast(5.0)),
        ("million_speedup", million, Target::AtLeast(2.0)),
        ("transpose_over_copy", transpose, Target::AtMost(1.1)),
        ("sum_over_cub", sum, Target::AtMost(1.02)),
        ("matmul_over_cublas", matmul, Target::AtMost(1.08)),
        ("rust_over_cpp", rust_over_cpp(samples), Target::AtMost(1.05)),
        ("histogram_over_cub", histogram, Target::AtMost(1.05)),
        ("scan_over_cub", scan, Target::AtMost(1.1)),
        ("softmax_over_copy", softmax, Target::AtMost(1.1)),
        ("token_speedup", token, Target::AtLeast(2.0)),
    ];
    let mut all = vec![("plain_launch_speedup", plain_launch_speedup(samples), None)];
    all.extend(with_targets.map(|(name, value, target)| (name, value, Some(target))));
    all
}

#[cfg(test)]
pub mod tests {
    use super::super::samples::Row;
    use super::*;

    const MEDIANS: [(&str, usize, &str, f64); 48] = [
        ("bandwidth", HUGE, "vector_add4", 5.0),
        (CUDA, HUGE, "CUB", 4.0),
        ("launch", SMALL, "nothing to add", 1.0),
        ("launch", SMALL, "vector_add4", 2.0),
        ("launch", SMALL, "vector_add4, as a graph", 2.5),
        ("Numba", SMALL, "launch and wait", 9.0),
        ("CuPy", SMALL, "launch and wait", 3.0),
        ("PyTorch", SMALL, "launch and wait", 4.0),
        ("pinned", LARGE, "mapped round trip", 15.0),
        ("pinned", LARGE, "pinned upload alone", 10.0),
        ("overlap", LARGE, "overlapped round trip", 17.0),
        ("overlap", LARGE, "pinned upload alone", 16.0),
        ("staged", LARGE, "staged round trip", 10.0),
        ("Numba", LARGE, "ordinary round trip", 80.0),
        ("CuPy", LARGE, "ordinary round trip", 70.0),
        ("PyTorch", LARGE, "ordinary round trip", 60.0),
        ("pinned", SMALL, "mapped round trip", 1.0),
        ("pinned", SMALL, "CPU, one core", 3.0),
        ("overlap", SMALL, "overlapped round trip", 2.0),
        ("overlap", SMALL, "CPU, one core", 50.0),
        ("transpose", HUGE, "copy", 8.0),
        ("transpose", HUGE, "transpose_coarse", 1.0),
        ("transpose", HUGE, "transpose_downwards", 9.0),
        ("sum", HUGE, "sum_unrolled", 3.0),
        (LIBRARIES, HUGE, "CUB sum", 4.0),
        ("matmul", PRODUCT, "matmul_prefetch", 7.0),
        (LIBRARIES, PRODUCT, "cuBLAS", 4.0),
        (LIBRARIES, PRODUCT, "cuBLAS, TF32", 1.0),
        ("rust_race", HUGE, "addition, CUDA C++", 8.0),
        ("rust_race", HUGE, "addition, Rust", 9.0),
        ("rust_race", HUGE, "sum, CUDA C++", 2.0),
        ("rust_race", HUGE, "sum, Rust", 3.0),
        ("rust_race", HUGE, "transpose, CUDA C++", 4.0),
        ("rust_race", HUGE, "transpose, Rust", 2.0),
        ("rust_race", HUGE, "softmax, CUDA C++", 4.0),
        ("rust_race", HUGE, "softmax, Rust", 5.0),
        ("rust_race", HUGE, "GELU, CUDA C++", 4.0),
        ("rust_race", HUGE, "GELU, Rust", 6.5),
        ("histogram", HUGE, "histogram_lanes", 1.0),
        (LIBRARIES, HUGE, "CUB histogram", 2.0),
        ("scan", HUGE, "scan_one_pass", 7.0),
        (LIBRARIES, HUGE, "CUB scan", 8.0),
        ("softmax", SCORES, "softmax_registers", 11.0),
        ("softmax", SCORES, "copy", 8.0),
        (TOKEN_TIME, WEIGHTS, "fused", 3.0),
        (TOKEN_TIME, WEIGHTS, "fused, as a graph", 2.0),
        (TRANSFORMERS, WEIGHTS, "step", 50.0),
        (TRANSFORMERS, WEIGHTS, "step, as a graph", 5.0),
    ];

    pub fn run_without(absent: &str) -> Samples {
        let rows = MEDIANS.into_iter().filter(|row| row.0 != absent);
        let row = |(program, elements, label, median): (&str, usize, &str, f64)| Row {
            program: program.into(),
            elements,
            label: label.into(),
            ms: vec![900.0, median - 0.5, 0.0, median + 0.5],
        };
        Samples(rows.map(row).collect())
    }

    fn values_without(absent: &str) -> Vec<Option<f64>> {
        all(&[run_without(absent)])[1..].iter().map(Ratio::median).collect()
    }

    fn missing_without(absent: &str) -> Vec<&'static str> {
        let ratios = all(&[run_without(absent)]).into_iter().skip(1);
        ratios.filter(|ratio| ratio.values.is_empty()).map(|ratio| ratio.name).collect()
    }

    #[test]
    fn ratios_divide_medians_of_the_best_peer_and_technique() {
        let expected =
            [1.25, 1.5, 1.0625, 6.0, 3.0, 1.125, 0.75, 1.75, 1.625, 0.5, 0.875, 1.375, 2.5];
        assert_eq!(values_without(""), expected.map(Some));
    }

    #[test]
    fn a_missing_peer_empties_only_the_ratios_that_need_it() {
        assert_eq!(missing_without("Numba"), ["launch_speedup", "vec_speedup"]);
        assert_eq!(missing_without(CUDA), ["kernel_over_cub"]);
        assert_eq!(
            missing_without(LIBRARIES),
            ["sum_over_cub", "matmul_over_cublas", "histogram_over_cub", "scan_over_cub"]
        );
        assert_eq!(missing_without(TRANSFORMERS), ["token_speedup"]);
        assert_eq!(missing_without(TOKEN_TIME), ["token_speedup"]);
    }

    #[test]
    fn a_faster_graph_does_not_count_in_the_plain_launch_speedup() {
        let mut samples = run_without("");
        let graph = samples.0.iter_mut().find(|row| row.label.ends_with("graph")).unwrap();
        graph.ms = vec![1.0];
        let ratios = all(&[samples]);
        assert_eq!((ratios[2].median(), ratios[0].median()), (Some(3.0), Some(1.5)));
    }

    #[test]
    fn a_skipped_technique_leaves_the_other() {
        assert_eq!(values_without("overlap")[2], Some(1.5));
    }
}

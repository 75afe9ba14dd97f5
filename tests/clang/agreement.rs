//! Which files are compared, and when two numbers agree.

use std::collections::HashSet;

use rayon::prelude::*;
use xtask::files;

/// Of the largest number in the buffer. The compilers fuse different products, and their maths
/// libraries round differently.
const TOLERANCE: f64 = 1e-5;

const FOLDERS: [&str; 9] = [
    "book",
    "examples",
    "exercises/originals",
    "exercises/solutions",
    "kernels",
    "crates/simulator/tests",
    "starter",
    "tests",
    "web/tests",
];

/// The path and the text of each different file of CUDA C++.
pub fn sources() -> Vec<(String, String)> {
    let word = std::env::var("KERNEL").unwrap_or_default();
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for path in FOLDERS.iter().flat_map(|folder| files::under(folder, ".cu")) {
        let text = files::read(&path).unwrap();
        if word.split(',').any(|word| path.contains(word)) && seen.insert(text.clone()) {
            sources.push((path, text));
        }
    }
    assert!(!sources.is_empty(), "KERNEL={word} is in no file's path");
    sources
}

pub fn has_launches(source: &str) -> bool {
    source.lines().any(|line| line.starts_with("// launch:"))
}

pub fn assert_no_differences(
    sources: &[(String, String)],
    differences: impl Fn(&str, &str) -> Vec<String> + Sync,
) {
    if sources.is_empty() {
        assert!(std::env::var("KERNEL").is_ok());
        return common::say_skipped("the files that KERNEL names belong to the other comparison");
    }
    let failure = |(path, source): &(String, String)| {
        let differences = differences(path, source);
        (!differences.is_empty()).then(|| format!("== {path}\n{}", differences.join("\n")))
    };
    let failures: Vec<String> = sources.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} differ:\n\n{}", failures.len(), failures.join("\n\n"));
    println!("{} files agree", sources.len());
}

pub fn difference<T: PartialEq + std::fmt::Debug>(what: &str, nvrtc: T, page: T) -> Option<String> {
    (nvrtc != page).then(|| format!("{what}: NVRTC gives {nvrtc:?}, and clang {page:?}"))
}

pub fn difference_in_floats(what: &str, nvrtc: &[f64], page: &[f64]) -> Option<String> {
    let finite = nvrtc.iter().filter(|number| number.is_finite());
    let allowed = TOLERANCE * finite.fold(0.0, |largest, number| number.abs().max(largest));
    let agree = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= allowed;
    let at = nvrtc.iter().zip(page).position(|(a, b)| !agree(*a, *b));
    let by_number = at.and_then(|at| difference(&format!("{what}[{at}]"), nvrtc[at], page[at]));
    difference(what, nvrtc.len(), page.len()).or(by_number)
}

#[test]
fn a_difference_beyond_the_tolerance_is_noticed() {
    let differs = |page: &[f64]| difference_in_floats("x", &[100.0, f64::NAN], page).is_some();
    assert!(!differs(&[100.0005, f64::NAN]));
    assert!(differs(&[100.002, f64::NAN]) && differs(&[100.0, 0.0]) && differs(&[100.0]));
    assert!(differs(&[f64::NAN, f64::NAN]));
}

//! Answers in Rust to the kernel exercises.

use common::{assert_has, expect, outcome};
use rayon::prelude::*;
use serde_json::Value;
use xtask::files;

use super::first_kernel;

fn marks(folder: &str) -> Vec<Value> {
    let (_, text) = outcome(first_kernel().args(["check", "--rust", "--json", "--folder", folder]));
    // A warning from rustc would follow the JSON, and spoil it.
    let report: Value = serde_json::from_str(&text).expect(&text);
    report["exercises"].as_array().unwrap().clone()
}

#[test]
#[ignore = "needs rust-src"]
fn each_fails_as_shipped_and_its_solution_passes() {
    let (originals, appendix) =
        (marks("exercises/originals"), files::read("book/exercises.md").unwrap());
    assert!(originals.len() >= 8);
    assert_eq!(originals.len(), files::under("exercises/originals/rust", ".rs").len());
    for (original, solution) in originals.iter().zip(marks("exercises/solutions")) {
        let name = original["name"].as_str().unwrap();
        assert!(original["failure"]["case"].is_string(), "{name} should compile and then fail");
        assert_eq!(solution["failure"], Value::Null, "{name}");
        assert_has(
            &appendix,
            &[&format!("{{{{#include ../exercises/solutions/rust/{name}.rs}}}}")],
        );
        // Elsewhere these are the reader's to change.
        if std::env::var_os("CI").is_some() {
            let read = |folder| files::read(&format!("{folder}/rust/{name}.rs")).unwrap();
            assert_eq!(read("exercises"), read("exercises/originals"));
        }
    }
}

#[test]
#[ignore = "needs rust-src"]
fn other_answers_get_the_verdict_they_deserve() {
    let cases = [
        ("reverse", "Output<f32>)", "Output<f32>, n: i32)", true, "is solved"),
        ("reverse", "Output<f32>)", "Output<f32>, n: usize)", true, "is solved"),
        ("reverse", "- 1 - i", "- i", false, "panics: index out of bounds"),
        (
            "reverse",
            "fn reverse",
            "fn backwards",
            false,
            "`#[kernel] fn reverse(input: &[f32], out: *mut [f32], n: usize)`",
        ),
        ("reverse", "#[kernel]", "", false, "mark it `#[kernel]`"),
        ("reverse", "Output<f32>)", "Output<f32>, _a: u8, _b: u8)", false, "it has 4 parameters"),
        ("reverse", "*mine =", "*mine = 1 +", false, "cannot add"),
        (
            "blend",
            "t: f32, x: &[f32]",
            "x: &[f32], t: f32",
            false,
            "parameter 1 cannot be `x: &[f32]`",
        ),
        (
            "mirror",
            "width: usize,\n    height: usize",
            "height: usize,\n    width: usize",
            false,
            "parameter 3 cannot be",
        ),
        ("histogram", "fetch_add(1,", "fetch_add(2,", false, "of `counts` is"),
        ("peak", "            sync_threads();\n", "", false, "put `sync_threads()`"),
        ("peak", "(LOWEST)", "(LOWEST + 1)", false, "and should be"),
        (
            "transpose",
            "(*tile)[x][y]",
            "(*tile)[y][x]",
            false,
            "element 1 of `out` (row 0, column 1) is",
        ),
    ];
    cases.par_iter().for_each(|&(name, old, new, is_right, phrase)| {
        let solution = files::read(&format!("exercises/solutions/rust/{name}.rs")).unwrap();
        let folder = common::Folder::with("answer.rs", solution.replacen(old, new, 1));
        assert_has(&solution, &[old]);
        // No NVIDIA tool is needed.
        let mut check = first_kernel();
        check
            .env("FIRST_KERNEL_NVRTC", "nowhere")
            .args(["check", name, "--file"])
            .arg(folder.path("answer.rs"));
        expect(&mut check, is_right, &[phrase]);
    });
}

#[test]
fn an_exercise_with_no_rust_file_says_what_to_do() {
    let mut check = common::first_kernel();
    expect(check.args(["check", "one_sum", "--rust"]), false, &["give --file"]);
}

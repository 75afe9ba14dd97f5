//! What the user docs show goes on working, and what users have stored goes on opening.
//!
//! Add to the files in `stored/`, but never change one to pass a test.

mod api;
mod pages;

use std::fs;
use std::path::PathBuf;

use common::{assert_has, example, expect, first_kernel, outcome, root};
use serde_json::Value;

fn fixture(name: &str) -> PathBuf {
    root().join("tests/contract/stored").join(name)
}

#[test]
fn every_flag_is_still_taken() {
    let folder = tempfile::tempdir().unwrap();
    for line in include_str!("commands.txt").lines().filter(|line| !line.starts_with('#')) {
        let words: Vec<&str> = line.split(' ').collect();
        let mut command =
            if words[1] == "first-kernel" { first_kernel() } else { example(words[1]) };
        command.args(&words[2..]).current_dir(&folder).env("FIRST_KERNEL_DEVICE", "sim");
        let (code, text) =
            outcome(command.env("FIRST_KERNEL_NVRTC", "none").env("FIRST_KERNEL_CLANG", "none"));
        assert!(code.to_string() == words[0] && !text.contains("unexpected"), "{line}\n{text}");
    }
}

#[test]
fn raw_samples_keep_their_fields() {
    use first_kernel_lessons::recording::{SAMPLES_VARIABLE, SampleLine};

    let line = r#"{"section":"1,000 elements","label":"copy in","ms":[1.5]}"#;
    let read: SampleLine = serde_json::from_str(line).unwrap();
    assert_eq!(serde_json::to_string(&read).unwrap(), line);
    assert_eq!(SAMPLES_VARIABLE, "FIRST_KERNEL_SAMPLES");
}

#[test]
fn a_saved_report_opens() {
    let folder = tempfile::tempdir().unwrap();
    let mut report = example("report");
    report.current_dir(&folder).arg("--from").arg(fixture("report.json"));
    expect(&mut report, true, &["NVIDIA H200", "50,000,000 pairs"]);
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert_eq!(page.matches("<svg").count(), 8);
    assert_has(&page, &["80.4 ms", "add up to more than the whole"]);
}

/// A reader's answer is stored under the exercise's file name, and has the kernel's signature.
#[test]
#[ignore = "needs NVRTC"]
fn stored_answers_are_still_found_and_launched() {
    let folder = tempfile::tempdir().unwrap();
    let signatures: toml::Table = include_str!("stored/signatures.toml").parse().unwrap();
    for (name, signature) in &signatures {
        let source = format!("extern \"C\" __global__ void {} {{}}", signature.as_str().unwrap());
        fs::write(folder.path().join(format!("{name}.cu")), source).unwrap();
    }
    for solved in ["guard.cu", "stopwatch.rs"] {
        fs::copy(fixture(solved), folder.path().join(solved)).unwrap();
    }

    let mut check = first_kernel();
    check.current_dir(root()).args(["check", "--json", "--folder"]).arg(folder.path());
    let marks: Value = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
    assert_eq!(marks["solved"], 2, "{marks:#}");
    for name in signatures.keys() {
        let mut all = marks["exercises"].as_array().unwrap().iter();
        let mark = all.find(|mark| mark["name"] == **name).expect(name);
        assert!(mark["failure"]["case"].is_string(), "{mark:#}");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn the_checkers_json_keeps_its_fields() {
    let folder = tempfile::tempdir().unwrap();
    let guarded = fs::read_to_string(fixture("guard.cu")).unwrap();
    fs::write(folder.path().join("guard.cu"), guarded.replace("i < n", "true")).unwrap();
    let mut check = first_kernel();
    check.current_dir(&folder).args(["check", "guard", "--json", "--file", "guard.cu"]);
    let mut today: Value = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
    let mut released: Value = serde_json::from_str(include_str!("stored/check.json")).unwrap();
    let added = today["exercises"][0]["failure"].as_object_mut().unwrap().remove("launch");
    assert!(added.unwrap().is_string());
    // The words may improve, chapters may move, and the two files' lines differ.
    for marks in [&mut today, &mut released] {
        assert!(marks["exercises"][0]["chapter"].take().is_u64());
        let failure = &mut marks["exercises"][0]["failure"];
        assert!(failure["message"].take().is_string() && failure["picture"].take().is_string());
        assert!(failure["line"].take().is_u64());
    }
    assert_eq!(today, released);
}

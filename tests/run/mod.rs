//! `first-kernel run`, on each file under `kernels/`, on the device that `FIRST_KERNEL_DEVICE` picks.
//!
//! A file holds its `// launch:` lines, and what to expect in comments that start a line:
//!
//! ```text
//! // test error: race at total += x   an error of this kind, on the one line of code with this text
//! // test error: race at 12           the same, by the line's number
//! // test error: never-written        the same, on any line or none
//! // test warning: KIND at TEXT       a warning, in the same three forms
//! // test exit: 2                     the exit code; without it, 1 if an error is expected, or else 0
//! // test says: element 3 of `out`    a phrase that the output has, on either stream
//! // test never says: guard           a phrase that it lacks
//! // test values: out = 0 1.5 NaN ?   all of a buffer's numbers; `?` is unwritten
//! // test values: out[513] = 7 8      its numbers from this one on, among the first 4,096
//! // test sum: out = 45               the sum of all of them
//! // test tolerance: 1e-6             how far off those may be, as a fraction of what is expected
//! // test bits may differ: atomics    why a GPU's buffers need not be the simulator's
//! // test advice: none                its profile finds no cost
//! // test env: FIRST_KERNEL_BUDGET=9  a variable; `FIRST_KERNEL_DEVICE=sim` keeps a file off a GPU
//! ```
//!
//! A file fails on any error or warning that it does not expect. A kind is a `FindingKind` in
//! kebab case, or one that docs/run.md adds, and its line is that of the finding's first site.
//! A buffer goes by the name that `run` prints, and a `float4` counts as four numbers. Keep these
//! comments above the code, where no report quotes them.
//!
//! On a GPU, a file that exits with 0 is launched on the card. It must give the same values there, and
//! leave every buffer with the simulator's bits, unless it has `tolerance` or `bits may differ`.
//!
//! ```sh
//! KERNEL=word cargo test --test all -- --ignored every_kernel  # paths with this word
//! FIRST_KERNEL_DEVICE=gpu cargo test --test all -- --ignored every_kernel
//! ```

mod claims;
mod compilers;
mod data_files;
mod expectations;
mod experiments;
mod pictures;
mod remarks;
mod suggestions;
mod usage;
mod variables;

use assert_cmd::Command;
use common::{ROOT, first_kernel};
use first_kernel::simulator::driver::DEVICE_NAME;
use rayon::prelude::*;
use serde_json::{Value, json};
use xtask::files;

use expectations::Expectations;

#[test]
#[ignore = "needs NVRTC"]
fn every_kernel_does_as_its_comments_say() {
    let word = std::env::var("KERNEL").unwrap_or_default();
    let mut paths = files::under("tests/run/kernels", ".cu");
    paths.retain(|path| path.contains(&word));
    assert!(!paths.is_empty());
    let failures: Vec<String> = paths.par_iter().filter_map(|path| failure(path)).collect();
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}

fn failure(path: &str) -> Option<String> {
    let problems = problems(path).unwrap_or_else(|problem| vec![problem]);
    (!problems.is_empty()).then(|| format!("== {path}\n{}", problems.join("\n")))
}

fn problems(path: &str) -> Result<Vec<String>, String> {
    let expected = Expectations::read(&files::read(path).unwrap())?;
    let run = || {
        let mut command = first_kernel();
        command.current_dir(ROOT).args(["run", path]).env_remove("FIRST_KERNEL_BUDGET");
        command.envs(expected.variables.clone());
        command
    };
    let exit = expected.exit();
    let report = report_of(run().args(expected.has_no_advice.then_some("--profile")), exit)?;
    let mut problems = Vec::new();
    if expected.has_phrases() {
        let (code, text) = common::outcome(&mut run());
        problems.extend((code != exit).then(|| format!("without --json it exits with {code}")));
        problems.extend(expected.unmet_by_text(&text));
    }
    if expected.has_no_advice {
        let kinds = crate::profile::kinds_of_advice(&report["profile"]);
        problems.extend(kinds.iter().map(|kind| format!("its profile has advice on {kind}")));
    }
    problems.extend(expected.unmet_by_launches(&report["launches"]));
    problems.extend(expected.unmet_by_buffers(&report["buffers"]));
    if exit == 0 && expected.has_exact_bits() && report["device"] != DEVICE_NAME {
        let simulated = report_of(run().env("FIRST_KERNEL_DEVICE", "sim"), 0)?;
        problems.extend(differences(&report["buffers"], &simulated["buffers"]));
    }
    if !problems.is_empty() {
        problems.push(format!("-- it prints:\n{}", common::outcome(&mut run()).1));
    }
    Ok(problems)
}

fn report_of(run: &mut Command, exit: i32) -> Result<Value, String> {
    let output = run.arg("--json").output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    // Only there can a driver's `printf` come before the object.
    let start = if cfg!(windows) { text.find("{\"format\"").unwrap_or(0) } else { 0 };
    match serde_json::from_str(&text[start..]) {
        Ok(report) if output.status.code() == Some(exit) => Ok(report),
        _ => {
            let plain = String::from_utf8_lossy(&output.stderr);
            let status = output.status;
            Err(format!(
                "expected JSON and exit code {exit}, but got {status}:\n{text:.3000}\n{plain}"
            ))
        }
    }
}

fn differences(on_gpu: &Value, simulated: &Value) -> Vec<String> {
    let mut problems = Vec::new();
    for (real, ours) in on_gpu.as_array().unwrap().iter().zip(simulated.as_array().unwrap()) {
        if real["digest"] == ours["digest"] {
            continue;
        }
        let listed = real["values"].as_array().unwrap().len();
        let first = (0..listed).find(|&at| real["values"][at] != ours["values"][at]);
        let detail = match first {
            Some(at) => {
                format!("number {at} is {}, not {}", real["values"][at], ours["values"][at])
            }
            None => "in a NaN, or past the numbers that are listed".into(),
        };
        problems.push(format!("the GPU's {} differs from the simulator's: {detail}", real["name"]));
    }
    problems
}

#[test]
fn a_difference_in_bits_is_noticed() {
    let buffers = |digest, last| json!([{ "name": "o", "digest": digest, "values": [1, last] }]);
    assert!(differences(&buffers("a", 2), &buffers("a", 2)).is_empty());
    assert_eq!(differences(&buffers("a", 2), &buffers("b", 2)).len(), 1);
    assert!(differences(&buffers("a", 2), &buffers("b", 3))[0].contains("number 1 is 2, not 3"));
}

//! The simulator against a real GPU's recorded answers.
//!
//! With `FIRST_KERNEL_DEVICE=gpu` the same tests check the GPU against the recording, and with
//! `FIRST_KERNEL_RECORD=1` as well they write it again.

mod counters;
mod driver;
mod halves;
mod instructions;
mod scenarios;
mod table;

use std::collections::BTreeMap;

type Answers = BTreeMap<String, String>;

/// Returns the recorded answers, after replacing them with `answers` if asked to.
fn recorded(name: &str, answers: &Answers) -> Answers {
    let path = format!("{}/tests/conformance/recorded/{name}.txt", common::ROOT);
    if std::env::var_os("FIRST_KERNEL_RECORD").is_some() {
        let ctx = common::device();
        assert!(!first_kernel::is_simulator(&ctx), "only a GPU's answers may be recorded");
        let driver = first_kernel_host::device::driver::Driver::find().ok().unwrap().version;
        let lines: String =
            answers.iter().map(|(question, answer)| format!("{question}\t{answer}\n")).collect();
        std::fs::write(
            &path,
            format!(
                "# Recorded on {}, with a driver for CUDA {driver}\n{lines}",
                ctx.name().unwrap()
            ),
        )
        .unwrap();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let recorded: Answers = text
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .map(|(q, a)| (q.into(), a.into()))
        .collect();
    let unrecorded: Vec<_> =
        answers.keys().filter(|question| !recorded.contains_key(*question)).collect();
    assert!(unrecorded.is_empty(), "no GPU has answered these yet: {unrecorded:#?}");
    recorded
}

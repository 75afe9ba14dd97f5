//! The checker: every exercise fails as shipped, every solution passes, and wrong answers are
//! rejected for the right reason. These tests never read a reader's own files.

mod course;
mod usage;

use std::path::Path;

use common::{ROOT, first_kernel, outcome};
use first_kernel_runner::judge::exercises::{Exercise, all as exercises};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Answers {
    answer: Vec<Answer>,
}

/// A solution with some text replaced. Without a `reason` it is another right answer.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    to: String,
    replace: Vec<[String; 2]>,
    reason: Option<String>,
}

fn read(path: &str) -> String {
    first_kernel::source_text(&std::fs::read(format!("{ROOT}/{path}")).unwrap())
}

fn answers() -> Vec<Answer> {
    toml::from_str::<Answers>(&read("tests/exercises/answers.toml")).unwrap().answer
}

/// The failure, or null.
fn judge(name: &str, file: &Path) -> Value {
    let (code, text) = outcome(
        first_kernel().current_dir(ROOT).args(["check", name, "--json", "--file"]).arg(file),
    );
    let report: Value =
        serde_json::Deserializer::from_str(&text).into_iter().next().unwrap().expect(&text);
    assert_eq!(code, i32::from(report["solved"] == 0), "{text}");
    report["exercises"][0]["failure"].clone()
}

#[test]
fn every_exercise_has_hints_answers_and_a_place_in_the_book() {
    let (exercises, answers, appendix) = (exercises(), answers(), read("book/exercises.md"));
    assert!(exercises.len() >= 16 && exercises.is_sorted_by_key(|exercise| exercise.chapter));
    assert!(answers.iter().all(|answer| exercises.iter().any(|known| known.name == answer.to)));
    for Exercise { name, file, hints, .. } in &exercises {
        assert!(hints.len() >= 2, "{name}");
        assert!(
            answers.iter().filter(|answer| answer.to == *name && answer.reason.is_some()).count()
                >= 3,
            "{name}"
        );
        assert!(
            appendix.contains(&format!("{{{{#include ../exercises/solutions/{file}}}}}")),
            "{name}"
        );
        // Elsewhere these are the reader's to change.
        if std::env::var_os("CI").is_some() {
            assert_eq!(
                read(&format!("exercises/{file}")),
                read(&format!("exercises/originals/{file}"))
            );
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn each_fails_as_shipped_and_its_solution_passes() {
    exercises().par_iter().for_each(|Exercise { name, file, .. }| {
        let shipped = judge(name, &Path::new("exercises/originals").join(file));
        assert!(shipped["case"].is_string(), "{name} should compile and then fail: {shipped:#}");
        assert_eq!(
            judge(name, &Path::new("exercises/solutions").join(file)),
            Value::Null,
            "{name}"
        );
    });
}

/// web/tests/live-judge.test.mjs gives each answer in C++ to both the command and the page.
#[test]
#[ignore = "needs clang"]
fn other_answers_in_host_code_get_the_verdict_they_deserve() {
    let exercises = Vec::from_iter(exercises().into_iter().filter(Exercise::is_host_code));
    let misjudged = |answer: &Answer| {
        let exercise = exercises.iter().find(|exercise| exercise.name == answer.to)?;
        let mut source = read(&format!("exercises/solutions/{}", exercise.file));
        for [old, new] in &answer.replace {
            assert!(source.contains(old), "the solution to {} has no `{old}`", answer.to);
            source = source.replacen(old, new, 1);
        }
        let folder = common::Folder::with(&exercise.file, source);
        let failure = judge(&answer.to, &folder.path(&exercise.file));
        (failure["reason"].as_str() != answer.reason.as_deref()).then(|| {
            format!(
                "{} with {:?} should be {:?}: {failure:#}",
                answer.to, answer.replace, answer.reason
            )
        })
    };
    let failures: Vec<String> = answers().par_iter().filter_map(misjudged).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

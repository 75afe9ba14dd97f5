//! What `check --json` prints.

use first_kernel_runner::judge::exercises::Exercise;
use first_kernel_runner::judge::verdict::{Failure, Judgement};
use serde::Serialize;

#[derive(Serialize)]
struct Marks<'a> {
    format: u32,
    solved: usize,
    total: usize,
    exercises: Vec<Mark<'a>>,
}

#[derive(Serialize)]
struct Mark<'a> {
    name: &'a str,
    chapter: Option<u32>,
    solved: bool,
    failure: Option<&'a Failure>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
}

pub fn as_json(exercises: &[Exercise], judgements: &[Judgement]) -> serde_json::Result<String> {
    let mut marks = Marks { format: 1, solved: 0, total: exercises.len(), exercises: Vec::new() };
    for (exercise, Judgement { verdict, warnings }) in exercises.iter().zip(judgements) {
        marks.solved += usize::from(verdict.is_ok());
        marks.exercises.push(Mark {
            name: &exercise.name,
            chapter: exercise.chapter,
            solved: verdict.is_ok(),
            failure: verdict.as_ref().err().map(Box::as_ref),
            warnings,
        });
    }
    serde_json::to_string_pretty(&marks)
}

//! A course's `exercises.toml`: the exercises' order, titles and hints.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use first_kernel_compilation::{last_part, normalise};
use first_kernel_embedded_files as embedded;
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    pub name: String,
    /// The default is its name, with `.cu`.
    #[serde(default)]
    pub file: String,
    pub chapter: Option<u32>,
    pub title: String,
    /// From a nudge to nearly the answer.
    #[serde(default)]
    pub hints: Vec<String>,
    /// For host code: what the order of its driver calls is held to.
    #[serde(default)]
    pub rules: Vec<Rule>,
    /// For a kernel: whether `exercises/rust/` has a file to start from.
    #[serde(default)]
    pub in_rust: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// It is also run on over a million elements.
    Large,
    /// The clock covers one launch, and all of it.
    Timed,
    /// The result comes back through pinned memory alone.
    Pinned,
    /// `b` is added `job.steps` times.
    Steps,
    /// At most two uploads and one download.
    Resident,
}

impl Exercise {
    pub fn is_host_code(&self) -> bool {
        self.file.ends_with(".rs")
    }
}

#[derive(Deserialize)]
struct List {
    exercise: Vec<Exercise>,
}

/// The book's own.
pub fn all() -> Vec<Exercise> {
    parse(embedded::EXERCISES).expect("the tests read it")
}

pub fn parse(text: &str) -> Result<Vec<Exercise>> {
    let mut exercises = toml::from_str::<List>(text)?.exercise;
    let mut names = HashSet::new();
    for Exercise { name, file, .. } in &mut exercises {
        let is_plain =
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        ensure!(is_plain, "`{name}` cannot name an exercise. Use letters, digits, `_` and `-`");
        ensure!(names.insert(name.clone()), "two exercises are named `{name}`");
        if file.is_empty() {
            *file = format!("{name}.cu");
        }
        ensure!(
            !file.contains(['/', '\\']),
            "`file` is a name with no folder, and `{file}` has one"
        );
    }
    ensure!(!exercises.is_empty(), "it lists no exercise");
    Ok(exercises)
}

/// A file of the book's own course, by its path there.
pub fn built_in_file(path: &str) -> Result<Option<String>> {
    let folders =
        [("cases/", embedded::CASES, ".toml"), ("solutions/", embedded::SOLUTIONS, ".cu")];
    Ok(folders.into_iter().find_map(|(folder, files, ending)| {
        let stem = path.strip_prefix(folder)?.strip_suffix(ending)?;
        files.iter().find(|(name, _)| *name == stem).map(|(_, text)| normalise(text))
    }))
}

/// Takes the exercise's name, or the name or path of its file.
pub fn find(exercises: &[Exercise], name: &str) -> Result<Exercise> {
    let plain = |name: &str| last_part(name).to_lowercase().replace('-', "_");
    let is_wanted = |exercise: &&Exercise| {
        [plain(&exercise.name), plain(&exercise.file)].contains(&plain(name))
    };
    exercises.iter().find(is_wanted).cloned().with_context(|| {
        let names = Vec::from_iter(exercises.iter().map(|exercise| exercise.name.as_str()));
        format!("there is no exercise `{name}`; there are {}", names.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_rule_or_key_is_refused() {
        let error = |old, new| {
            let misspelt = embedded::EXERCISES.replace(old, new);
            toml::from_str::<List>(&misspelt).err().unwrap().to_string()
        };
        assert!(error(r#""timed""#, r#""timde""#).contains("unknown variant `timde`"));
        assert!(error("rules =", "ruels =").contains("unknown field `ruels`"));
    }
}

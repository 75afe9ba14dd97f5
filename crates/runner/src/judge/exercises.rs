//! `exercises/exercises.toml`: the exercises' order, chapters and hints.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    pub name: String,
    pub file: String,
    pub chapter: u32,
    pub title: String,
    /// From a nudge to nearly the answer.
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

pub fn all() -> Vec<Exercise> {
    let list: List =
        toml::from_str(first_kernel_embedded_files::EXERCISES).expect("the tests read it");
    list.exercise
}

/// Takes the exercise's name, or the name or path of its file.
pub fn find(name: &str) -> Result<Exercise> {
    let wanted = name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase().replace('-', "_");
    all()
        .into_iter()
        .find(|exercise| exercise.name == wanted || exercise.file == wanted)
        .with_context(|| {
            let names: Vec<String> = all().into_iter().map(|exercise| exercise.name).collect();
            format!("there is no exercise `{name}`; there are {}", names.join(", "))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_rule_or_key_is_refused() {
        let error = |old, new| {
            let misspelt = first_kernel_embedded_files::EXERCISES.replace(old, new);
            toml::from_str::<List>(&misspelt).err().unwrap().to_string()
        };
        assert!(error(r#""timed""#, r#""timde""#).contains("unknown variant `timde`"));
        assert!(error("rules =", "ruels =").contains("unknown field `ruels`"));
    }
}

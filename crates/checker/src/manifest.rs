//! `exercises/exercises.toml`: the exercises' order, chapters and hints.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use toml_span::Value;
use toml_span::de_helpers::TableHelper;

#[derive(Clone)]
pub struct Exercise {
    pub name: String,
    pub file: String,
    pub chapter: u32,
    pub title: String,
    /// From a nudge to nearly the answer.
    pub hints: Vec<String>,
    /// For host code: what the order of its driver calls is held to.
    pub rules: Vec<Rule>,
    /// For a kernel: whether `exercises/rust/` has a file to start from.
    pub in_rust: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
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

pub fn all() -> Vec<Exercise> {
    read(first_kernel_shipped::EXERCISES).expect("the tests read the manifest")
}

fn read(text: &str) -> Result<Vec<Exercise>> {
    let mut manifest = toml_span::parse(text)?;
    let list = manifest.pointer_mut("/exercise").context("there is no [[exercise]]")?;
    let toml_span::value::ValueInner::Array(entries) = list.take() else {
        bail!("`exercise` should be a list");
    };
    entries.into_iter().map(read_exercise).collect()
}

fn read_exercise(mut entry: Value) -> Result<Exercise> {
    let mut table = TableHelper::new(&mut entry)?;
    let rules: Vec<String> = table.optional("rules").unwrap_or_default();
    let exercise = Exercise {
        name: table.required("name")?,
        file: table.required("file")?,
        chapter: table.required("chapter")?,
        title: table.required("title")?,
        hints: table.required("hints")?,
        in_rust: table.optional("in_rust").unwrap_or_default(),
        rules: rules.iter().map(|name| read_rule(name)).collect::<Result<_>>()?,
    };
    // This refuses any other key.
    table.finalize(None)?;
    Ok(exercise)
}

fn read_rule(name: &str) -> Result<Rule> {
    Ok(match name {
        "large" => Rule::Large,
        "timed" => Rule::Timed,
        "pinned" => Rule::Pinned,
        "steps" => Rule::Steps,
        "resident" => Rule::Resident,
        _ => bail!("there is no rule `{name}`"),
    })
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
            let misspelt = first_kernel_shipped::EXERCISES.replace(old, new);
            read(&misspelt).err().unwrap().to_string()
        };
        assert_eq!(error("[\"timed\"]", "[\"timde\"]"), "there is no rule `timde`");
        assert!(error("rules =", "ruels =").contains("ruels"));
        assert!(error("[\"timed\"]", "\"timed\"").contains("array"));
    }
}

//! A kernel exercise's cases, limits and reference solution, read from its course's files.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::exercises::Exercise;
use super::limits::Limits;
use crate::expect::Tolerance;

const MOST_CASES: usize = 2000;

/// Gives the text of a course's file, by its path in the course, if there is such a file.
pub type ReadText<'a> = &'a dyn Fn(&str) -> Result<Option<String>>;

pub struct Task {
    /// The reference solution's path in the course.
    pub solution_name: String,
    pub solution: String,
    pub(super) cases: Vec<Case>,
    pub(super) limits: Limits,
    pub(super) tolerance: Tolerance,
}

pub struct Case {
    /// What follows `launch:` in a kernel's file.
    pub launch: String,
    /// An `expect` comment's text, which the solution is held to.
    pub expect: Option<String>,
    pub is_hidden: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    within: f64,
    scale: Option<f64>,
    #[serde(default)]
    limits: Limits,
    cases: Vec<Family>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hidden {
    cases: Vec<Family>,
}

/// A launch line, once for every combination of its variables' values.
#[derive(Deserialize)]
struct Family {
    launch: String,
    expect: Option<String>,
    /// A key such as `"width, height"` names several, whose values come together in lists.
    #[serde(flatten)]
    variables: BTreeMap<String, Vec<Value>>,
}

impl Task {
    pub fn read(exercise: &Exercise, read: ReadText) -> Result<Self> {
        let [solution_name, cases_name, hidden_name] =
            [("solutions", "cu"), ("cases", "toml"), ("hidden", "toml")]
                .map(|(folder, ending)| format!("{folder}/{}.{ending}", exercise.name));
        let needed = |path: &str| read(path)?.with_context(|| format!("the course has no {path}"));
        let file: File = toml::from_str(&needed(&cases_name)?)
            .with_context(|| format!("cannot read {cases_name}"))?;
        let mut cases = Vec::new();
        for family in &file.cases {
            family
                .add_to(&mut cases, false)
                .with_context(|| format!("cannot read {cases_name}"))?;
        }
        if let Some(text) = read(&hidden_name)? {
            let mut add = || {
                toml::from_str::<Hidden>(&text)?
                    .cases
                    .iter()
                    .try_for_each(|family| family.add_to(&mut cases, true))
            };
            add().with_context(|| format!("cannot read {hidden_name}"))?;
        }
        ensure!(!cases.is_empty(), "{cases_name} has no case");
        let tolerance = Tolerance { within: file.within, scale: file.scale.unwrap_or(1.0) };
        let is_sound = [tolerance.within, tolerance.scale]
            .iter()
            .all(|number| (0.0..f64::INFINITY).contains(number));
        ensure!(is_sound, "in {cases_name}, `within` and `scale` must be numbers from 0 up");
        Ok(Self {
            solution: needed(&solution_name)?,
            solution_name,
            cases,
            limits: file.limits,
            tolerance,
        })
    }

    /// A launch for a reader to step through when no case has failed: the first.
    pub fn first_launch(&self) -> &str {
        &self.cases[0].launch
    }
}

impl Family {
    fn add_to(&self, cases: &mut Vec<Case>, is_hidden: bool) -> Result<()> {
        let count = self.variables.values().map(Vec::len).fold(1, usize::saturating_mul);
        ensure!(
            count <= MOST_CASES - cases.len(),
            "an exercise may have at most {MOST_CASES} cases"
        );
        ensure!(count > 0, "a variable has no values");
        for mut number in 0..count {
            let mut values = BTreeMap::new();
            for (key, choices) in &self.variables {
                let names = Vec::from_iter(key.split(',').map(str::trim));
                let chosen = match &choices[number % choices.len()] {
                    Value::Array(several) if names.len() > 1 => &several[..],
                    one => std::slice::from_ref(one),
                };
                ensure!(
                    chosen.len() == names.len(),
                    "each value of `{key}` must be a list of {}",
                    names.len()
                );
                for (name, value) in names.into_iter().zip(chosen) {
                    ensure!(
                        words(&self.launch).any(|word| word == name),
                        "the launch line has no `{name}`: {}",
                        self.launch
                    );
                    values.insert(name, text_of(value)?);
                }
                number /= choices.len();
            }
            let fill = |text: &String| {
                words(text).map(|word| values.get(word).map_or(word, String::as_str)).collect()
            };
            cases.push(Case {
                launch: fill(&self.launch),
                expect: self.expect.as_ref().map(fill),
                is_hidden,
            });
        }
        Ok(())
    }
}

fn text_of(value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) | Value::Array(_) => value.to_string(),
        _ => bail!("a variable's value is a number, a list or a string"),
    })
}

/// The names and numbers of a text, and all that lies between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_a_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        let kind = is_in_a_word(rest.chars().next()?);
        let word;
        (word, rest) = rest.split_at(rest.find(|c| is_in_a_word(c) != kind).unwrap_or(rest.len()));
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::exercises;

    #[test]
    fn each_exercise_states_its_limits() {
        for exercise in exercises::all().iter().filter(|exercise| !exercise.is_host_code()) {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../exercises/originals");
            let source = std::fs::read_to_string(format!("{folder}/{}", exercise.file)).unwrap();
            let comments = source.lines().map_while(|line| line.strip_prefix("// "));
            let statement = Vec::from_iter(comments).join(" ");
            let limits = Task::read(exercise, &exercises::built_in_file).unwrap().limits;
            let phrases = [
                limits.no_bank_conflicts.then(|| "no bank conflict".into()),
                limits.no_local_memory.then(|| "local memory. Use none".into()),
                limits.no_doubles.then(|| "all the arithmetic in `float`s".into()),
                limits.active_lanes.map(|fewest| format!("at least {fewest} of")),
                limits.fetches.map(|most| format!("at most {most} times")),
                limits.instructions.map(|most| format!("at most {most} instructions")),
                limits.spare_sectors.map(|spare| format!("at most {spare} sectors more")),
            ];
            for phrase in phrases.into_iter().flatten() {
                assert!(statement.contains(&phrase), "{} lacks `{phrase}`", exercise.name);
            }
        }
    }
}

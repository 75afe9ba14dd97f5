//! Chooses some lines of a recording or of a simulator's output, as a file in `book/excerpts` describes them.

use anyhow::{Context, Result, bail, ensure};
use first_kernel_lessons::recording::Recording;
use serde::Deserialize;

use crate::files;

/// Stands for each run of lines that is left out.
const OMISSION: &str = "[…]";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plan {
    /// Without one, the plan cuts the file of its own name in `book/output`.
    recording: Option<String>,
    /// In the order of the output: each is sought below the one before.
    show: Vec<Passage>,
}

/// Lines are named by a part of their text, so that a plan outlasts a new recording.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Passage {
    Line(String),
    Lines { from: String, to: String },
}

impl Plan {
    fn read(path: &str) -> Result<Self> {
        toml::from_str(&files::read(path)?).with_context(|| format!("{path} is not an excerpt"))
    }
}

pub fn is_of_recording(path: &str) -> Result<bool> {
    Ok(Plan::read(path)?.recording.is_some())
}

/// The recording that the plan at `path` names, with its output cut down.
pub fn cut(path: &str, recordings: &[(String, Recording)]) -> Result<Recording> {
    let Plan { recording: Some(wanted), show } = Plan::read(path)? else {
        bail!("{path} names no recording")
    };
    let Some((_, recording)) = recordings.iter().find(|(name, _)| *name == wanted) else {
        bail!("{path}: there is no recording `{wanted}`");
    };
    let mut excerpt = recording.clone();
    excerpt.output = choose(&recording.output, &show)
        .with_context(|| format!("{path} does not fit the recording `{wanted}`"))?;
    Ok(excerpt)
}

/// The simulator's output of this name, cut down if it has a plan.
pub fn of_output(name: &str, text: &str) -> Result<String> {
    let path = format!("book/excerpts/{name}.toml");
    if !files::exists(&path) {
        return Ok(text.into());
    }
    let Plan { recording: None, show } = Plan::read(&path)? else { return Ok(text.into()) };
    let lines = Vec::from_iter(text.lines().map(String::from));
    let shown = choose(&lines, &show).with_context(|| format!("{path} does not fit:\n{text}"))?;
    Ok(shown.join("\n"))
}

fn choose(output: &[String], passages: &[Passage]) -> Result<Vec<String>> {
    ensure!(!passages.is_empty(), "it shows no line");
    let mut shown = Vec::new();
    let mut rest = output;
    for passage in passages {
        let (from, to) = match passage {
            Passage::Line(text) => (text, text),
            Passage::Lines { from, to } => (from, to),
        };
        let first = find(rest, from)?;
        let last = first + find(&rest[first..], to)?;
        leave_out(&rest[..first], &mut shown);
        shown.extend_from_slice(&rest[first..=last]);
        rest = &rest[last + 1..];
    }
    leave_out(rest, &mut shown);
    Ok(shown)
}

fn find(lines: &[String], text: &str) -> Result<usize> {
    let place = lines.iter().position(|line| line.contains(text));
    place.with_context(|| format!("no line below those already chosen contains `{text}`"))
}

/// Blank lines alone hide nothing, so they stay.
fn leave_out(lines: &[String], shown: &mut Vec<String>) {
    if lines.iter().all(|line| line.trim().is_empty()) {
        shown.extend_from_slice(lines);
    } else {
        shown.push(OMISSION.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str = "banner\nfirst\n  time 1\n\nsecond\n  size 2\n  time 2\nsummary";

    fn excerpt(show: &str) -> Result<String> {
        let plan: Plan = toml::from_str(&format!("recording = 'any'\nshow = [{show}]"))?;
        let output: Vec<String> = OUTPUT.lines().map(Into::into).collect();
        Ok(choose(&output, &plan.show)?.join("\n"))
    }

    #[test]
    fn every_omission_is_marked_and_nothing_else_is() {
        let cases = [
            ("'first'", "[…]\nfirst\n[…]"),
            ("'banner', 'summary'", "banner\n[…]\nsummary"),
            ("'time', 'second'", "[…]\n  time 1\n\nsecond\n[…]"),
            ("{ from = 'banner', to = 'summary' }", OUTPUT),
        ];
        for (show, expected) in cases {
            assert_eq!(excerpt(show).unwrap(), expected, "{show}");
        }
    }

    #[test]
    fn a_text_is_sought_below_the_one_before() {
        assert_eq!(excerpt("'second', 'time'").unwrap(), "[…]\nsecond\n[…]\n  time 2\n[…]");
        assert_eq!(
            excerpt("{ from = 'second', to = 'time' }").unwrap(),
            "[…]\nsecond\n  size 2\n  time 2\n[…]"
        );
    }

    #[test]
    fn a_plan_that_does_not_fit_is_refused() {
        let cases = [
            ("'third'", "`third`"),
            ("'second', 'first'", "`first`"),
            ("{ from = 'second', to = 'banner' }", "`banner`"),
            ("", "shows no line"),
        ];
        for (show, expected) in cases {
            let error = excerpt(show).unwrap_err().to_string();
            assert!(error.contains(expected), "{show}: {error}");
        }
        assert!(excerpt("{ from = 'first' }").is_err());
    }
}

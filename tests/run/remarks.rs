//! The `// test error:` and `// test warning:` comments.

use serde_json::Value;

/// A finding that a file must draw.
pub struct Remark {
    /// `findings` or `warnings`, as in the JSON.
    list: &'static str,
    kind: String,
    /// `None` if any will do.
    line: Option<u64>,
}

const LISTS: [&str; 2] = ["findings", "warnings"];

impl Remark {
    pub fn is_error(&self) -> bool {
        self.list == "findings"
    }

    /// Reads `race`, `race at 12` or `race at total += x`.
    pub fn read(list: &'static str, text: &str, source: &str) -> Option<Self> {
        let Some((kind, place)) = text.split_once(" at ") else {
            return Some(Self { list, kind: text.into(), line: None });
        };
        let line = place.parse().ok().or_else(|| only_line_with(place, source))?;
        Some(Self { list, kind: kind.into(), line: Some(line) })
    }

    fn is_met_by(&self, list: &str, found: &Value) -> bool {
        let is_on_its_line = self.line.is_none() || self.line == found["line"].as_u64();
        self.list == list && found["kind"] == *self.kind && is_on_its_line
    }
}

fn only_line_with(text: &str, source: &str) -> Option<u64> {
    let mut numbers = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        if line.contains(text) && !line.starts_with("//") {
            numbers.push(number);
        }
    }
    if let [only] = numbers[..] { Some(only) } else { None }
}

/// Each that is expected must be found, and each that is found must be expected.
pub fn mismatches(expected: &[Remark], launches: &Value) -> Vec<String> {
    let mut all_found = Vec::new();
    for launch in launches.as_array().unwrap() {
        for list in LISTS {
            all_found.extend(launch[list].as_array().unwrap().iter().map(|found| (list, found)));
        }
    }
    let mut problems = Vec::new();
    for remark in expected {
        if !all_found.iter().any(|(list, found)| remark.is_met_by(list, found)) {
            let place = remark.line.map(|line| format!(" at line {line}")).unwrap_or_default();
            problems.push(format!("its {} lack `{}`{place}", remark.list, remark.kind));
        }
    }
    for (list, found) in all_found {
        if !expected.iter().any(|remark| remark.is_met_by(list, found)) {
            let (kind, line) = (&found["kind"], &found["line"]);
            problems
                .push(format!("its {list} have {kind} at line {line}, which it does not expect"));
        }
    }
    problems
}

//! A kernel's `// test` comments, which mod.rs describes.

use serde_json::Value;

use super::remarks::{self, Remark};

#[derive(Default)]
pub struct Expectations {
    exit: Option<i32>,
    pub variables: Vec<(String, String)>,
    remarks: Vec<Remark>,
    phrases: Vec<String>,
    forbidden_phrases: Vec<String>,
    numbers: Vec<Numbers>,
    tolerance: Option<f64>,
    bits_may_differ: bool,
    pub has_no_advice: bool,
}

struct Numbers {
    buffer: String,
    part: Part,
    written: Vec<String>,
}

enum Part {
    Sum,
    All,
    From(usize),
}

impl Expectations {
    pub fn read(source: &str) -> Result<Self, String> {
        let mut expected = Self::default();
        for comment in source.lines().filter_map(|line| line.strip_prefix("// test ")) {
            let unreadable = format!("cannot read `// test {comment}`, or find its one line");
            expected.add(comment, source).ok_or(unreadable)?;
        }
        Ok(expected)
    }

    fn add(&mut self, comment: &str, source: &str) -> Option<()> {
        let (key, value) = comment.split_once(": ")?;
        let value = value.trim();
        match key {
            "exit" => self.exit = Some(value.parse().ok()?),
            "error" => self.remarks.push(Remark::read("findings", value, source)?),
            "warning" => self.remarks.push(Remark::read("warnings", value, source)?),
            "says" => self.phrases.push(value.into()),
            "never says" => self.forbidden_phrases.push(value.into()),
            "values" => self.numbers.push(Numbers::read(value, Part::All)?),
            "sum" => self.numbers.push(Numbers::read(value, Part::Sum)?),
            "tolerance" => self.tolerance = Some(value.parse().ok()?),
            "bits may differ" => self.bits_may_differ = true,
            "advice" if value == "none" => self.has_no_advice = true,
            "env" => {
                let (name, setting) = value.split_once('=')?;
                self.variables.push((name.into(), setting.into()));
            }
            _ => return None,
        }
        Some(())
    }

    pub fn exit(&self) -> i32 {
        self.exit.unwrap_or(self.remarks.iter().any(Remark::is_error).into())
    }

    pub fn unmet_by_launches(&self, launches: &Value) -> Vec<String> {
        remarks::mismatches(&self.remarks, launches)
    }

    pub fn has_exact_bits(&self) -> bool {
        self.tolerance.is_none() && !self.bits_may_differ
    }

    pub fn has_phrases(&self) -> bool {
        !self.phrases.is_empty() || !self.forbidden_phrases.is_empty()
    }

    pub fn unmet_by_text(&self, text: &str) -> Vec<String> {
        let mut problems = Vec::new();
        for phrase in self.phrases.iter().filter(|phrase| !text.contains(*phrase)) {
            problems.push(format!("it does not say `{phrase}`"));
        }
        for phrase in self.forbidden_phrases.iter().filter(|phrase| text.contains(*phrase)) {
            problems.push(format!("it says `{phrase}`"));
        }
        problems
    }

    pub fn unmet_by_buffers(&self, buffers: &Value) -> Vec<String> {
        let mut problems = Vec::new();
        for Numbers { buffer: name, part, written } in &self.numbers {
            let mut buffers = buffers.as_array().unwrap().iter();
            let Some(buffer) = buffers.find(|buffer| buffer["name"] == *name) else {
                problems.push(format!("there is no buffer `{name}`"));
                continue;
            };
            let values = buffer["values"].as_array().unwrap().iter();
            let actual: Vec<String> = match *part {
                Part::Sum => vec![as_written(&buffer["sum"])],
                Part::All => values.map(as_written).collect(),
                Part::From(first) => {
                    values.skip(first).take(written.len()).map(as_written).collect()
                }
            };
            let agree = actual.iter().zip(written).all(|(actual, right)| self.agree(actual, right));
            if !agree || actual.len() != written.len() {
                let (actual, written) = (actual.join(" "), written.join(" "));
                problems.push(format!("`{name}` gives {actual:.400}, not {written}"));
            }
        }
        problems
    }

    fn agree(&self, actual: &str, right: &str) -> bool {
        // Doubles cannot tell the largest integers apart.
        let are_integers = actual.parse::<i128>().is_ok() && right.parse::<i128>().is_ok();
        if actual == right || are_integers && self.tolerance.is_none() {
            return actual == right;
        }
        let (Ok(actual), Ok(right)) = (actual.parse::<f64>(), right.parse::<f64>()) else {
            return false;
        };
        right.is_finite() && (actual - right).abs() <= self.tolerance.unwrap_or(0.0) * right.abs()
    }
}

impl Numbers {
    /// Reads `out = 1 2` or `out[5] = 1 2`.
    fn read(text: &str, whole: Part) -> Option<Self> {
        let (place, numbers) = text.split_once(" = ")?;
        let (buffer, part) = match (place.split_once('['), whole) {
            (None, whole) => (place, whole),
            (Some((buffer, index)), Part::All) => {
                (buffer, Part::From(index.strip_suffix(']')?.parse().ok()?))
            }
            _ => return None,
        };
        let written = numbers.split_whitespace().map(Into::into).collect();
        Some(Self { buffer: buffer.into(), part, written })
    }
}

fn as_written(value: &Value) -> String {
    match value {
        Value::Null => "?".into(),
        Value::String(not_finite) => not_finite.clone(),
        number => number.to_string(),
    }
}

#[test]
fn each_unmet_expectation_is_noticed() {
    let buffers = serde_json::json!([{ "name": "o", "sum": 3.5, "values": [1, 2.5, "NaN", null] }]);
    let cases = [
        ("values: o = 1.0 2.5 NaN ?", true),
        ("values: o[1] = 2.5", true),
        ("sum: o = 3.6\n// test tolerance: 0.1", true),
        ("says: fine\n// test never says: error", true),
        ("values: o = 1 2.5", false),
        ("values: o[0] = 2", false),
        ("values: o[3] = ? ?", false),
        ("values: o[2] = 0", false),
        ("sum: o = 3.6", false),
        ("sum: p = 3.5", false),
        ("says: error", false),
        ("never says: fine", false),
    ];
    for (comment, is_met) in cases {
        let expected = Expectations::read(&format!("// test {comment}")).unwrap();
        let problems = [expected.unmet_by_text("fine"), expected.unmet_by_buffers(&buffers)];
        assert_eq!(problems.concat().is_empty(), is_met, "{comment}");
    }
    assert!(Expectations::read("// test sayz: fine").is_err());
}

#[test]
fn findings_must_be_just_those_expected() {
    let launches = serde_json::json!([{
        "findings": [{ "kind": "race", "line": 2 }],
        "warnings": [{ "kind": "odd", "line": 1 }],
    }]);
    let read = |comments: &str| {
        let comments = comments.replace("; ", "\n// test ");
        Expectations::read(&format!("a = 1;\nb = 1;\n// test {comments}"))
    };
    let cases = [
        ("error: race at b = 1; warning: odd at 1", true),
        ("error: race; warning: odd", true),
        ("error: race at a = 1; warning: odd", false),
        ("error: race", false),
        ("error: race; error: odd", false),
        ("error: race; error: trap; warning: odd", false),
    ];
    for (comments, is_met) in cases {
        let problems = read(comments).unwrap().unmet_by_launches(&launches);
        assert_eq!(problems.is_empty(), is_met, "{comments}");
    }
    assert!(read("error: race at = 1").is_err() && read("error: race at c = 1").is_err());
    assert_eq!((read("error: race").unwrap().exit(), read("warning: odd").unwrap().exit()), (1, 0));
}

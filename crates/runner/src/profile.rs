//! The launches' profiles, summed. These names are in the JSON, so scripts depend on them.

use first_kernel_sim::{Counts, Profile};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

#[derive(Default)]
pub struct Profiles {
    /// One for each kernel, in the order of their first launches.
    pub kernels: Vec<Profile>,
    /// The lines of the launches that have none.
    pub missing: Vec<usize>,
}

impl Profiles {
    pub fn add(&mut self, line: usize, profile: Option<Profile>) {
        match profile {
            Some(profile) => profile.add_to(&mut self.kernels),
            None => self.missing.push(line),
        }
    }
}

impl Serialize for Profiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = Profile::default();
        let mut counts = Counts::default();
        for kernel in &self.kernels {
            all.add(kernel);
            counts.add(&kernel.total());
        }
        let mut fields = totals(&all, &counts);
        fields.insert("kernels".into(), self.kernels.iter().map(of_kernel).collect());
        fields.insert("missing".into(), json!(self.missing));
        fields.serialize(serializer)
    }
}

fn of_kernel(profile: &Profile) -> Value {
    let mut lines = Vec::new();
    for line in &profile.lines {
        let mut fields = named(&line.counts);
        fields.insert("file".into(), json!(line.file));
        fields.insert("line".into(), json!(line.number));
        lines.push(fields);
    }
    let mut advice = Vec::new();
    for piece in profile.advice() {
        let line = piece.line.map(|index| &profile.lines[index]);
        advice.push(json!({
            "kind": piece.cost,
            "file": line.map(|line| &line.file),
            "line": line.and_then(|line| line.number),
            "help": piece.help,
        }));
    }
    let mut fields = totals(profile, &profile.total());
    fields.insert("kernel".into(), json!(profile.kernel));
    fields.insert("lines".into(), json!(lines));
    fields.insert("advice".into(), json!(advice));
    fields.into()
}

pub fn totals(profile: &Profile, counts: &Counts) -> Map<String, Value> {
    let mut fields = named(counts);
    fields.insert("launches".into(), json!(profile.launches));
    fields.insert("threads".into(), json!(profile.threads));
    fields.insert("distinct_bytes_read".into(), json!(profile.distinct_bytes_read));
    fields.insert("distinct_bytes_written".into(), json!(profile.distinct_bytes_written));
    fields.insert("arithmetic_intensity".into(), json!(profile.intensity()));
    fields
}

fn named(counts: &Counts) -> Map<String, Value> {
    json!(counts).as_object().cloned().unwrap_or_default()
}

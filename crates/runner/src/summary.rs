//! A buffer in a few figures.

use std::hash::Hasher;

use serde::Serialize;

use super::buffer::Buffer;
use super::excerpt;
use super::value::Value;

/// How many of a buffer's numbers the JSON lists.
const MOST_VALUES: usize = 4096;

#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    pub line: usize,
    #[serde(rename = "type")]
    pub element: String,
    pub len: usize,
    pub width: Option<usize>,
    /// Elements of which nothing is written.
    pub unwritten: i64,
    pub nans: usize,
    /// These three leave out what is unwritten or NaN.
    pub min: Option<Value>,
    pub max: Option<Value>,
    pub sum: Option<Value>,
    pub digest: String,
    pub values: Vec<Option<Value>>,
    #[serde(skip)]
    pub excerpt: String,
}

impl Summary {
    pub fn of(buffer: &Buffer) -> Self {
        let blueprint = &buffer.blueprint;
        let mut summary = Self {
            name: blueprint.name.clone(),
            line: blueprint.line,
            element: blueprint.layout.name.clone(),
            len: blueprint.len,
            width: blueprint.width,
            unwritten: buffer.unwritten_elements().iter().map(|gap| gap.end - gap.start).sum(),
            nans: 0,
            min: None,
            max: None,
            sum: None,
            digest: String::new(),
            values: Vec::new(),
            excerpt: excerpt::of(buffer),
        };
        let mut digest = fnv::FnvHasher::default();
        for element in 0..blueprint.len {
            // Field by field, because a struct's padding may hold anything.
            for field in &blueprint.layout.fields {
                summary.add(buffer.value(element, field));
                digest.write(&buffer.bytes[buffer.place(element, field)]);
            }
        }
        summary.digest = format!("{:016x}", digest.finish());
        summary
    }

    fn add(&mut self, value: Option<Value>) {
        if self.values.len() < MOST_VALUES {
            self.values.push(value);
        }
        let Some(value) = value else { return };
        if value.real().is_nan() {
            self.nans += 1;
            return;
        }
        if self.min.is_none_or(|min| value.is_below(min)) {
            self.min = Some(value);
        }
        if self.max.is_none_or(|max| max.is_below(value)) {
            self.max = Some(value);
        }
        self.sum = Some(self.sum.map_or(value, |sum| sum.plus(value)));
    }
}

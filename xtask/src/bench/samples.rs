//! The raw times of one run of the bench.

use anyhow::{Context, Result, ensure};
use first_kernel_lessons::recording::SampleLine;
use first_kernel_lessons::timing;
use serde::Serialize;

pub const SMALL: usize = 1_000_000;
pub const LARGE: usize = 50_000_000;
pub const HUGE: usize = 1 << 28;
/// The results of a product of two matrices, each 4,096 square.
pub const PRODUCT: usize = 4096 * 4096;
pub const SCORES: usize = 16_384 * 4096;
/// The numbers in the matrices that a token of GPT-2 reads.
pub const WEIGHTS: usize = 123_532_032;

#[derive(Default, Serialize)]
pub struct Samples(pub Vec<Row>);

#[derive(Serialize)]
pub struct Row {
    /// An example or a peer.
    pub program: String,
    pub elements: usize,
    pub label: String,
    pub ms: Vec<f64>,
}

impl Samples {
    /// Takes the lines of JSON in `text`, and passes over the rest, such as a library's warnings.
    pub fn read(&mut self, program: &str, text: &str) -> Result<()> {
        for line in text.lines().filter(|line| line.starts_with("{\"")) {
            let SampleLine { section, label, ms } =
                serde_json::from_str(line).with_context(|| format!("{program} wrote `{line}`"))?;
            ensure!(!ms.is_empty(), "{program} has no samples for `{label}`");
            // The examples group digits with commas, and the peers do not.
            let plain = section.replace(',', "");
            let elements = [SMALL, PRODUCT, LARGE, SCORES, WEIGHTS, HUGE]
                .into_iter()
                .find(|n| format!("{n} elements") == plain);
            let elements =
                elements.with_context(|| format!("`{section}` is not one of the sizes"))?;
            self.0.push(Row { program: program.into(), elements, label, ms });
        }
        Ok(())
    }

    pub fn find(&self, program: &str, elements: usize, label: &str) -> Option<&Row> {
        let wanted = (program, elements, label);
        self.0.iter().find(|row| (row.program.as_str(), row.elements, row.label.as_str()) == wanted)
    }

    pub fn median(&self, program: &str, elements: usize, label: &str) -> Option<f64> {
        Some(self.find(program, elements, label)?.times()?.median())
    }
}

impl Row {
    pub fn times(&self) -> Option<timing::Samples> {
        timing::Samples::from_values(self.ms.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_read_with_or_without_commas() {
        let mut samples = Samples::default();
        for (program, size) in [("example", "1,000,000"), ("peer", "1000000")] {
            let line = format!(r#"{{"section": "{size} elements", "label": "add", "ms": [2.0]}}"#);
            samples.read(program, &line).unwrap();
            assert_eq!(samples.median(program, SMALL, "add"), Some(2.0));
        }
    }
}

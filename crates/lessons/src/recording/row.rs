//! One figure of a table, as data and as it is printed.

use std::fmt;
use std::fs::File;
use std::io::Write;

use anyhow::Result;
use first_kernel_tools::setting;
use first_kernel_views::{commas, rounded};
use serde::{Deserialize, Serialize};

/// Names a file to which a program appends each [`Row`], as a line of JSON.
pub const ROWS_VARIABLE: &str = "FIRST_KERNEL_ROWS";
/// Names a file to which a program appends each [`SampleLine`], as a line of JSON.
pub const SAMPLES_VARIABLE: &str = "FIRST_KERNEL_SAMPLES";

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Row {
    pub section: String,
    pub label: String,
    pub value: f64,
    pub unit: String,
    /// A count, which is printed whole. Anything else gets three digits.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_exact: bool,
    /// For a median, the range that holds the middle half of the runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub middle_half: Option<(f64, f64)>,
}

/// The raw times behind a row.
#[derive(Deserialize, Serialize)]
pub struct SampleLine {
    pub section: String,
    pub label: String,
    pub ms: Vec<f64>,
}

impl Row {
    pub fn new(section: &str, label: &str, value: f64, unit: &str) -> Self {
        let (section, label, unit) = (section.into(), label.into(), unit.into());
        Self { section, label, value, unit, is_exact: false, middle_half: None }
    }

    pub fn of_samples(section: &str, label: &str, median: f64, middle_half: (f64, f64)) -> Self {
        Self { middle_half: Some(middle_half), ..Self::new(section, label, median, "ms") }
    }

    /// The value as it is printed, such as `1,234`.
    pub fn number(&self) -> String {
        if self.is_exact { commas(self.value) } else { rounded(self.value) }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&table_line(&self.label, &self.number(), &self.unit))?;
        if let Some((low, high)) = self.middle_half {
            write!(f, "  ({} to {})", rounded(low), rounded(high))?;
        }
        Ok(())
    }
}

pub fn table_line(label: &str, number: &str, unit: &str) -> String {
    format!("  {label:<36}  {number:>8} {unit}").trim_end().into()
}

/// Adds a line of JSON to the file that `variable` names, if it names one.
pub fn append(variable: &str, value: &impl Serialize) -> Result<()> {
    let Some(path) = setting(variable) else { return Ok(()) };
    let mut file = File::options().create(true).append(true).open(path)?;
    writeln!(file, "{}", serde_json::to_string(value)?)?;
    Ok(())
}

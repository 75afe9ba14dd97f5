//! A command's run on a real GPU, as kept in `book/recorded`.

#![allow(missing_docs, reason = "only the book's own tools use this")]

mod row;

use serde::{Deserialize, Serialize};

pub use row::{ROWS_VARIABLE, Row, SAMPLES_VARIABLE, SampleLine, append, table_line};

/// To ask for a new recording, write a file with only `command`, and perhaps `also` and `keep`.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Recording {
    pub command: String,
    /// Files and folders that it depends on, beyond the example and the code that the example uses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    /// A JSON file that the command writes. Its contents are kept as `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep: Option<String>,
    pub card: String,
    pub driver: String,
    pub cpu: String,
    pub date: String,
    pub sources: Vec<String>,
    pub sources_sha256: String,
    pub exit_code: i32,
    /// Standard output and standard error together, line by line.
    pub output: Vec<String>,
    /// The figures in its table, as the program handed them over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Row>,
    #[serde(flatten)]
    pub rest: serde_json::Map<String, serde_json::Value>,
}

impl Recording {
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    pub fn shipped(name: &str) -> Option<Self> {
        let (_, text) =
            first_kernel_embedded_files::RECORDINGS.iter().find(|(stem, _)| *stem == name)?;
        Self::from_json(text).ok().filter(|recording| !recording.card.is_empty())
    }

    pub fn caption(&self) -> String {
        format!("Recorded on {} (driver {}, {}), {}", self.card, self.driver, self.cpu, self.date)
    }
}

//! The file that the page's "Export my work" saves.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use first_kernel_compilation::{normalise, source_text};
use first_kernel_runner::judge::exercises::Exercise;
use first_kernel_runner::judge::verdict::{Judgement, Reason};
use serde::Deserialize;
use serde_json::Value;

use super::answer;
use super::course::Course;

const FORMAT: u64 = 1;
/// No browser stores as much as this.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Deserialize)]
pub struct Export {
    work: HashMap<String, Work>,
}

#[derive(Deserialize)]
struct Work {
    /// The last answer that passed in the page.
    passed: Option<String>,
    source: Option<String>,
}

impl Export {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "it is over the limit of {MAX_BYTES} bytes");
        let file: Value = serde_json::from_str(&source_text(&bytes)).context("it is not JSON")?;
        let format = file["format"].as_u64().context("it is not a file of exported work")?;
        ensure!(format <= FORMAT, "it is from a newer version of the book");
        Self::deserialize(file).context("it is damaged, or is not a file of exported work")
    }

    /// The page's mark counts for nothing. The answer that earned it is judged, or else the latest.
    pub fn judge(&self, course: &Course, exercise: &Exercise) -> Result<Judgement> {
        let mut judgement =
            Judgement::failed(Reason::NotAttempted, "the export has no answer to it");
        let work = self.work.get(&format!("exercise {}", exercise.name));
        let sources = work.iter().flat_map(|work| [&work.passed, &work.source]).flatten();
        for source in sources.filter(|source| !source.is_empty()) {
            judgement = answer::judge(course, exercise, &exercise.file, &normalise(source))?;
            if judgement.is_solved() {
                break;
            }
        }
        Ok(judgement)
    }
}

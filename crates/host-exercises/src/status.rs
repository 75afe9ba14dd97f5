//! What the checker and the program that it builds tell each other, through files in one folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use first_kernel_runner::judge::exercises::Rule;
use first_kernel_runner::judge::verdict::Reason;

/// All that the program prints, the simulator's findings included.
pub const LOG: &str = "log";
const STATUS: &str = "status.json";

/// Saved before each case, so that a crash still shows its case.
#[derive(Default, Deserialize, Serialize)]
pub struct Status {
    pub rules: Vec<Rule>,
    pub case: String,
    /// Where this case's part of the log begins.
    pub log_start: usize,
    pub ending: Option<Ending>,
    /// The simulator's warnings, by their titles.
    pub warnings: BTreeMap<String, String>,
}

#[derive(Deserialize, Serialize)]
pub enum Ending {
    Passed,
    Failed(Reason, String),
}

impl Status {
    pub fn load(folder: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&fs::read(folder.join(STATUS))?)?)
    }

    /// By renaming, since the program may be stopped at any moment.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let partial = folder.join("status.partial");
        fs::write(&partial, serde_json::to_vec(self)?)?;
        Ok(fs::rename(partial, folder.join(STATUS))?)
    }
}

//! The files in `book/recorded`: reading them, writing them, and telling when one is stale.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use first_kernel_host::device::driver::Driver;
use first_kernel_lessons::recording::{Recording, Row};

use crate::command::{self, Printed};
use crate::files;
use crate::sources::{self, Reader};

pub fn all() -> Result<Vec<(String, Recording)>> {
    let mut recordings = Vec::new();
    for path in files::under("book/recorded", ".json") {
        let recording = Recording::from_json(&files::read(&path)?);
        let recording = recording.with_context(|| format!("{path} is not a recording"))?;
        recordings.push((files::stem(&path).to_owned(), recording));
    }
    Ok(recordings)
}

pub fn stale() -> Result<Vec<String>> {
    let mut stale = Vec::new();
    for (name, recording) in all()? {
        // A source that has gone, or no longer parses, is a change too.
        let hash = hash_of_sources(&recording, &files::read);
        if !hash.is_ok_and(|hash| hash == recording.sources_sha256) {
            stale.push(name);
        }
    }
    Ok(stale)
}

pub fn check() -> Result<()> {
    let stale = stale()?;
    ensure!(
        stale.is_empty(),
        "these recordings are stale: {}\nhelp: run `cargo xtask record` on a GPU",
        stale.join(", ")
    );
    println!("All {} recordings match their sources.", all()?.len());
    Ok(())
}

pub fn hash_of_sources(recording: &Recording, read: Reader) -> Result<String> {
    let shows_lines = recording.command.starts_with("compute-sanitizer");
    sources::hash(&sources_of(recording, read)?, shows_lines, read)
}

/// The rows that a program appended to `file`. One that prints no table leaves no file.
pub fn rows_in(file: &Path) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    if file.exists() {
        for line in std::fs::read_to_string(file)?.lines() {
            rows.push(serde_json::from_str(line).with_context(|| format!("`{line}` is no row"))?);
        }
    }
    Ok(rows)
}

/// Stamps a recording with this machine, the date and its sources, and writes it.
pub fn save(name: &str, recording: Recording) -> Result<()> {
    let driver = require_gpu()?;
    let release = command::stdout(command::new("nvidia-smi").args([
        "--query-gpu=driver_version",
        "--format=csv,noheader",
        "--id=0",
    ]));
    let stamped = Recording {
        card: driver.cards[0].name.clone(),
        driver: release.unwrap_or_else(|| format!("for CUDA {}", driver.version)),
        cpu: format!("{} CPU cores", std::thread::available_parallelism()?),
        date: humantime::format_rfc3339(std::time::SystemTime::now()).to_string()[..10].into(),
        sources_sha256: hash_of_sources(&recording, &files::read)?,
        sources: sources_of(&recording, &files::read)?,
        ..recording
    };
    let json = serde_json::to_string_pretty(&stamped)?;
    files::write(&format!("book/recorded/{name}.json"), &with_numbers_in_rows(&json))
}

/// The bench has thousands of samples, which would take a line each.
fn with_numbers_in_rows(json: &str) -> String {
    let is_number = |line: &str| line.trim_matches([' ', ',']).parse::<f64>().is_ok();
    let lines = Vec::from_iter(json.lines());
    let row = |run: &[&str]| String::from_iter(run[1..].iter().map(|number| number.trim()));
    let runs = lines.chunk_by(|a, b| is_number(a) && is_number(b));
    runs.map(|run| format!("{}{}\n", run[0], row(run))).collect()
}

pub fn require_gpu() -> Result<Driver> {
    Driver::find().map_err(|absence| anyhow!("this needs a real GPU, but {absence}"))
}

fn sources_of(recording: &Recording, read: Reader) -> Result<Vec<String>> {
    sources::of(Printed::parse(&recording.command)?.example(), &recording.also, read)
}

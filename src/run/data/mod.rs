//! The data files that launch lines load, and that `--save` writes.

mod npy;
mod picture;

use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use first_kernel_runner::array::{Array, ReadFile};
use first_kernel_runner::plan::MAX_BYTES;
use first_kernel_runner::report::{Kind, Report};
use first_kernel_sim::FindingKind;
use first_kernel_words::visible;

#[derive(Clone, Copy)]
enum Format {
    Npy,
    Png,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("npy") => Ok(Self::Npy),
            Some("png") => Ok(Self::Png),
            _ => bail!("the name of a data file ends in .npy or .png"),
        }
    }
}

/// Reads data files whose paths start at this folder.
pub fn reader(folder: PathBuf) -> Box<ReadFile> {
    Box::new(move |name| load(&folder.join(name)).map_err(|error| format!("{error:#}")))
}

fn load(path: &Path) -> Result<Array> {
    let format = Format::of(path)?;
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() <= MAX_BYTES as u64, "it is over the limit of {} MiB", MAX_BYTES >> 20);
    match format {
        Format::Npy => npy::decode(&fs::read(path)?),
        Format::Png => picture::decode(&fs::read(path)?),
    }
}

/// One `--save NAME=PATH`.
#[derive(Clone)]
pub struct Save {
    buffer: String,
    path: PathBuf,
    format: Format,
}

impl FromStr for Save {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (buffer, path) = text.split_once('=').context("write it like `out=result.npy`")?;
        Ok(Self { buffer: buffer.into(), path: path.into(), format: Format::of(path.as_ref())? })
    }
}

/// Writes no file unless all can be made. Wrong values are saved, since they are worth a look.
pub fn save(saves: &[Save], report: &Report) -> Result<()> {
    let mut findings = report.launches.iter().flat_map(|launch| &launch.findings);
    let has_failed = !report.reached_the_last_launch
        || findings.any(|finding| !matches!(finding.kind, Kind::Finding(FindingKind::WrongValue)));
    if has_failed && !saves.is_empty() {
        eprintln!("Nothing was saved, because the run stopped early.");
        return Ok(());
    }
    let mut files = Vec::new();
    for save in saves {
        files.push(save.encode(report).with_context(|| format!("cannot save `{}`", save.buffer))?);
    }
    for (Save { buffer, path, .. }, (bytes, remark)) in saves.iter().zip(files) {
        let name = path.display();
        fs::write(path, bytes).with_context(|| format!("cannot write {name}"))?;
        eprintln!("{}", visible(&format!("Saved `{buffer}` in {name}{remark}.")));
    }
    Ok(())
}

impl Save {
    /// The file's bytes, and what to say about them.
    fn encode(&self, report: &Report) -> Result<(Vec<u8>, String)> {
        let Some(buffer) = report.buffers.iter().find(|one| one.blueprint.name == self.buffer)
        else {
            let names = report.buffers.iter().map(|one| format!("`{}`", one.blueprint.name));
            bail!("there is no such buffer. The run made [{}]", Vec::from_iter(names).join(", "));
        };
        let array = Array::of(buffer).map_err(anyhow::Error::msg)?;
        match self.format {
            Format::Npy => Ok((npy::encode(&array)?, String::new())),
            Format::Png => {
                ensure!(
                    buffer.blueprint.width.is_some(),
                    "it has no rows\nhelp: give it a width and a height, as in `output(640, 480)`"
                );
                let (bytes, [black, white]) = picture::encode(&array)?;
                Ok((
                    bytes,
                    format!(", with {} as black and {} as white", black as f32, white as f32),
                ))
            }
        }
    }
}

//! Simulator outputs. Each file in `book/output` starts with the command that made it.

use anyhow::{Context, Result};

use crate::command::Printed;
use crate::{excerpts, files};

pub fn all() -> Vec<String> {
    files::under("book/output", ".txt")
}

pub fn command_in(path: &str) -> Result<String> {
    let text = files::read(path)?;
    let line = text.lines().next().and_then(|line| line.strip_prefix("$ "));
    line.map(Into::into).with_context(|| format!("{path} must start with `$ ` and its command"))
}

/// What the file should hold today.
pub fn fresh(path: &str) -> Result<String> {
    let line = command_in(path)?;
    let (_, text) = Printed::parse(&line)?.without_release().capture("sim")?;
    let text = excerpts::of_output(files::stem(path), text.trim_end())?;
    Ok(format!("$ {line}\n{}\n", text.trim_end()))
}

//! Runs other programs.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};

use crate::files;

pub fn new(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(files::root());
    // Build scripts watch some of these, so passing on xtask's own would force rebuilds.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    command
}

/// The first program of this name on the path.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&path)
        .map(|folder| folder.join(name).with_extension(std::env::consts::EXE_EXTENSION));
    candidates.find(|program| program.is_file())
}

/// The path, with one more folder at its start.
pub fn path_with(folder: &Path) -> Result<OsString> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths([folder.into()].into_iter().chain(std::env::split_paths(&path)))?)
}

pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = new("cargo");
    command.args(arguments);
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let status =
        command.status().with_context(|| format!("cannot start `{}`", describe(command)))?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

/// The standard output of a command that succeeded.
pub fn stdout(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// The exit code, and both output streams in the order that a terminal would show them.
pub fn capture(mut command: Command) -> Result<(i32, String)> {
    let (mut reader, writer) = std::io::pipe()?;
    let name = describe(&command);
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| format!("cannot start `{name}`"))?;
    // The command holds the pipe's other end.
    drop(command);
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let code = child
        .wait()?
        .code()
        .filter(|&code| code != 101)
        .with_context(|| format!("`{name}` crashed:\n{text}"))?;
    Ok((code, text))
}

/// Like [`capture`], but paths in the checkout become relative.
pub fn capture_without_paths(command: Command) -> Result<(i32, String)> {
    let (code, text) = capture(command)?;
    let folder = files::root().canonicalize()?;
    Ok((code, text.replace(&format!("{}/", folder.display()), "")))
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// A command line as the book prints it. No shell reads it.
pub struct Printed {
    variables: Vec<(String, String)>,
    words: Vec<String>,
}

impl Printed {
    pub fn parse(line: &str) -> Result<Self> {
        let mut words =
            shlex::split(line).with_context(|| format!("`{line}` has an unclosed quote"))?;
        let variables: Vec<_> = words
            .iter()
            .map_while(|word| word.split_once('='))
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        words.drain(..variables.len());
        ensure!(!words.is_empty(), "`{line}` names no program");
        Ok(Self { variables, words })
    }

    /// The example that it runs, through cargo or under a tool.
    pub fn example(&self) -> Option<&str> {
        let flagged =
            self.words.windows(2).find(|pair| pair[0] == "--example").map(|pair| pair[1].as_str());
        flagged.or_else(|| {
            self.words.iter().find_map(|word| {
                word.strip_prefix("target/")?.split_once("/examples/").map(|path| path.1)
            })
        })
    }

    /// Optimising the host's code changes nothing that the simulator prints, and costs a second build.
    pub fn without_release(mut self) -> Self {
        self.words.retain(|word| word != "--release");
        self
    }

    pub fn capture(&self, device: &str) -> Result<(i32, String)> {
        capture_without_paths(self.built(device)?)
    }

    /// Calls the built program itself, so that nothing of cargo's passes for its output.
    pub fn built(&self, device: &str) -> Result<Command> {
        let mut command = if self.words.starts_with(&["cargo".into(), "run".into()]) {
            let mut command = new(self.build()?);
            command.args(self.words.iter().skip_while(|word| *word != "--").skip(1));
            command
        } else {
            self.example().map(|_| self.build()).transpose()?;
            let mut command = new(&self.words[0]);
            command.args(&self.words[1..]);
            command
        };
        command.env("RUST_BACKTRACE", "0").env("FIRST_KERNEL_DEVICE", device);
        command.env_remove("FIRST_KERNEL_BUDGET").envs(self.variables.iter().cloned());
        Ok(command)
    }

    fn build(&self) -> Result<String> {
        let is_release = self
            .words
            .iter()
            .any(|word| word == "--release" || word.starts_with("target/release/"));
        build(self.example(), is_release)
    }
}

/// Builds an example, or else the `first-kernel` command, and returns the program's path.
pub fn build(example: Option<&str>, is_release: bool) -> Result<String> {
    let mut build = cargo(&["build", "--quiet"]);
    build.args(example.map_or(["--bin", "first-kernel"], |example| ["--example", example]));
    build.args(is_release.then_some("--release"));
    built_by(build)
}

/// Runs a cargo command that builds one program, and returns the program's path.
pub fn built_by(build: Command) -> Result<String> {
    let program = artifacts(build, &[])?.into_iter().rev().find_map(|built| built.executable);
    Ok(program.context("cargo built no program")?.into())
}

/// Runs a cargo command that builds, and returns what it built.
pub fn artifacts(mut cargo: Command, rustc_options: &[String]) -> Result<Vec<Artifact>> {
    cargo.args(["--message-format=json-render-diagnostics", "--"]).args(rustc_options);
    let messages = stdout(cargo.stderr(Stdio::inherit()));
    let messages = messages.with_context(|| format!("`{}` failed", describe(&cargo)))?;
    let mut artifacts = Vec::new();
    for message in Message::parse_stream(messages.as_bytes()) {
        if let Message::CompilerArtifact(artifact) = message? {
            artifacts.push(artifact);
        }
    }
    Ok(artifacts)
}

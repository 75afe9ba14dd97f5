//! Judges an exercise in host code: builds it against this crate, and runs it on the simulator.

mod log;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};
use first_kernel_host_exercises::status::{Ending, LOG, Status};
use first_kernel_runner::judge::exercises::Exercise;
use first_kernel_runner::judge::verdict::{Failure, Judgement, Reason, Verdict};

use super::checkout::checkout;

/// For a program that prints nothing new.
const PATIENCE: Duration = Duration::from_secs(20);
/// A `dbg!` of the largest case's array writes 15 MB, a few bytes at a time.
const PATIENCE_WHILE_PRINTING: Duration = Duration::from_secs(120);
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const LIBRARIES: [&str; 4] = ["first_kernel", "first_kernel_host_exercises", "anyhow", "cudarc"];
const MAIN: &str = "mod answer;\nfn main() -> anyhow::Result<()> { first_kernel_host_exercises::judge_host_code(answer::run) }\n";

pub fn judge(exercise: &Exercise, file_name: &str, source: &str) -> Result<Judgement> {
    let checkout = checkout().context(
        "an exercise in Rust is built against the book's crate: run this in the book's folder",
    )?;
    let checkout = std::env::current_dir()?.join(checkout);
    // A copy is compiled, in a folder of its own, so that it can be in any encoding.
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("answer.rs"), source)?;
    fs::write(folder.path().join("main.rs"), MAIN)?;
    let program = folder.path().join("judge").with_extension(std::env::consts::EXE_EXTENSION);

    let mut rustc = Command::new("rustc");
    rustc
        .current_dir(&checkout)
        .args(["--edition=2024", "-Awarnings", "--error-format=json"])
        .arg(folder.path().join("main.rs"))
        .arg("-o")
        .arg(&program);
    for (name, library) in libraries(&checkout)? {
        rustc
            .arg(format!("--extern={name}={}", library.display()))
            .arg("-L")
            .arg(library.parent().unwrap_or(&checkout));
    }
    let compiled = rustc.output().context("cannot run rustc")?;
    let own_path = folder.path().join("answer.rs").display().to_string();
    let tidy = |text: &str| text.replace(&own_path, file_name);
    if !compiled.status.success() {
        let errors = first_kernel_rustc::Log::read(&compiled.stderr);
        if errors.points_into(&folder.path().join("main.rs")) {
            return Ok(Judgement::failed(
                Reason::Signature,
                "the checker calls `pub fn run(job: &Job) -> Result<Vec<f32>>`, and that has changed",
            ));
        }
        return Ok(Judgement::failed(Reason::DoesNotCompile, tidy(&errors.text())));
    }

    Status { rules: exercise.rules.clone(), ..Default::default() }.save(folder.path())?;
    let log = folder.path().join(LOG);
    let has_ended = run(Command::new(program).arg(folder.path()), &log)?;
    let printed = fs::read(log)?;
    let mut status = Status::load(folder.path())?;
    let warnings = std::mem::take(&mut status.warnings);
    let mut verdict = verdict(status, &printed, has_ended);
    if let Err(failure) = &mut verdict {
        failure.message = tidy(&failure.message);
    }
    // A failure's message holds the log already.
    let warnings = match verdict {
        Ok(()) => warnings.into_values().collect(),
        Err(_) => Vec::new(),
    };
    Ok(Judgement { verdict, warnings })
}

/// Asks cargo for the libraries that it has already built for this checkout.
fn libraries(checkout: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut cargo = Command::new("cargo");
    // This is what `cargo run` builds. Naming the package would choose other features, and rebuild.
    cargo.current_dir(checkout).args([
        "build",
        "--quiet",
        "--bin=first-kernel",
        "--message-format=json-render-diagnostics",
    ]);
    let output = cargo.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo could not build the book's crate");
    let mut libraries = Vec::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        if let Message::CompilerArtifact(Artifact { target, filenames, .. }) = message?
            && LIBRARIES.contains(&target.name.as_str())
            && let Some(file) = filenames.into_iter().find(|file| file.extension() == Some("rlib"))
        {
            libraries.push((target.name, file.into()));
        }
    }
    Ok(libraries)
}

/// Returns whether the program ended by itself.
fn run(command: &mut Command, log: &Path) -> Result<bool> {
    let file = File::create(log)?;
    command
        .env("FIRST_KERNEL_DEVICE", "sim")
        .env("RUST_BACKTRACE", "0")
        .env_remove("FIRST_KERNEL_BUDGET");
    let mut child =
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file.try_clone()?).spawn()?;
    let start = Instant::now();
    let (mut printed, mut last_printed) = (0, start);
    while child.try_wait()?.is_none() {
        let length = file.metadata()?.len();
        if length > printed {
            (printed, last_printed) = (length, Instant::now());
        }
        let is_late =
            last_printed.elapsed() > PATIENCE || start.elapsed() > PATIENCE_WHILE_PRINTING;
        if is_late || printed > MAX_OUTPUT_BYTES {
            child.kill()?;
            child.wait()?;
            return Ok(false);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(true)
}

fn verdict(status: Status, log: &[u8], has_ended: bool) -> Verdict {
    let printed = String::from_utf8_lossy(log.get(status.log_start..).unwrap_or_default());
    let after_the_log = |reason, error: &str| {
        let printed = log::shortened(&printed);
        Failure::new(reason, format!("{}\n\nerror: {error}", printed.trim()).trim())
    };
    let failure = match status.ending {
        _ if !has_ended => {
            Failure::new(Reason::EndlessLoop, "`run` did not finish, or printed without end")
        }
        Some(Ending::Passed) => return Ok(()),
        Some(Ending::Failed(reason, error)) => after_the_log(reason, &error),
        None => after_the_log(Reason::Fault, "`run` crashed"),
    };
    Err(Box::new(Failure { case: Some(status.case), ..failure }))
}

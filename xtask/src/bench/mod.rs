//! Measures the book's examples beside the same job in `benches/`. docs/measuring.md has the method.

mod programs;
mod ratios;
mod samples;
mod sections;
mod table;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use first_kernel_lessons::recording::{ROWS_VARIABLE, Recording, SAMPLES_VARIABLE};
use serde_json::{Map, Value, json};

use crate::{command, files, generate, recordings, sources};
use programs::{
    CUDA, LIBRARIES, OURS, PROCESSES, PYTHON_ON_GPU, REPEATED, SOFTMAX, TOKEN_TIME, TRANSFORMERS,
};
use ratios::Ratio;
use samples::Samples;

/// This command writes its own recording.
pub const COMMAND: &str = "cargo xtask bench";
/// A peer's exit code when its sums are wrong. After any other failure it counts as missing.
const WRONG_RESULT: i32 = 42;
/// What the recording depends on, beside the examples.
const METHOD: [&str; 7] = [
    "benches",
    "gpt2/examples/token_time.rs",
    "gpt2/src/kernels.rs",
    "gpt2/src/model.rs",
    "gpt2/src/weights.rs",
    "xtask/src/bench/programs.rs",
    "xtask/src/bench/ratios.rs",
];

pub fn run() -> Result<()> {
    let card = recordings::require_gpu()?.cards[0].name.clone();
    let folder = tempfile::tempdir()?;
    // A source that cannot be read would otherwise lose the run at its very end.
    recordings::hash_of_sources(&unmeasured(), &files::read)?;

    // Everything is built first, and then runs alone, so that nothing disturbs a timing.
    eprintln!("Building");
    let programs = OURS.iter().map(|(example, _)| command::build(Some(example), true));
    let programs = programs.collect::<Result<Vec<_>>>()?;
    let mut peers = vec![
        (CUDA, build_cuda(folder.path(), "with_cuda", &[])),
        (LIBRARIES, build_cuda(folder.path(), "with_libraries", &["-lcublas"])),
        (TOKEN_TIME, build_token_time()),
    ];
    peers.extend(["NumPy", SOFTMAX, TRANSFORMERS].map(|name| (name, Ok(python(name)))));

    let rows_file = folder.path().join("rows");
    let (mut rounds, mut missing) = (Vec::new(), Vec::new());
    for round in 1..=PROCESSES {
        let mut samples = Samples::default();
        for ((example, flags), program) in OURS.into_iter().zip(&programs) {
            if round == 1 || REPEATED.contains(&example) {
                eprintln!("Round {round}: timing {example}");
                let file = folder.path().join(format!("{example}-{round}"));
                let mut command = command::new(program);
                command.args(flags).env("FIRST_KERNEL_DEVICE", "gpu");
                command.env(SAMPLES_VARIABLE, &file).env(ROWS_VARIABLE, &rows_file);
                let (code, text) = command::capture(command)?;
                ensure!(code == 0, "the example `{example}` failed:\n{text}");
                samples.read(example, &std::fs::read_to_string(file)?)?;
            }
        }
        let is_there = |name: &&str| missing.iter().all(|(absent, _)| absent != name);
        peers.extend(
            PYTHON_ON_GPU.into_iter().filter(is_there).map(|name| (name, Ok(python(name)))),
        );
        for (name, command) in peers.drain(..) {
            eprintln!("Round {round}: timing {name}");
            let reason = add_peer(&mut samples, name, command.and_then(command::capture))?;
            missing.extend(reason.map(|reason| (name, reason)));
        }
        rounds.push(samples);
    }

    let rows = recordings::rows_in(&rows_file)?;
    let rated = rows.iter().find(|row| row.label == "vector_add4 over rated").map(|row| row.value);
    let ratios = ratios::all(&rounds);
    let table = table::of(&card, &rounds[0], &ratios, rated, &missing);
    println!("{}", table.lines.join("\n"));
    println!("\n{}", table::targets(&ratios, rated).join("\n"));
    save(table, &rounds[0], &ratios, &missing)
}

fn build_cuda(folder: &Path, name: &str, libraries: &[&str]) -> Result<Command> {
    let program = folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    let mut nvcc = command::new("nvcc");
    nvcc.args(["-O3", "-std=c++17", "-arch=native", &format!("benches/{name}.cu")]);
    nvcc.args(libraries).arg("-o").arg(&program);
    command::run(&mut nvcc).context("nvcc is absent, or could not build it")?;
    Ok(command::new(program))
}

fn build_token_time() -> Result<Command> {
    let build = ["build", "--quiet", "--release", "--package=gpt2", "--example", TOKEN_TIME];
    let mut program = command::new(command::built_by(command::cargo(&build))?);
    program.env("FIRST_KERNEL_DEVICE", "gpu");
    Ok(program)
}

fn python(peer: &str) -> Command {
    let mut python = command::new(if cfg!(windows) { "python" } else { "python3" });
    python.arg(format!("benches/with_{}.py", peer.to_lowercase().replace(' ', "_")));
    python
}

/// Takes a peer's samples, or returns why it is missing. A wrong result is an error.
fn add_peer(
    samples: &mut Samples,
    name: &str,
    run: Result<(i32, String)>,
) -> Result<Option<String>> {
    let reason = match run {
        Ok((0, text)) => {
            samples.read(name, &text)?;
            return Ok(None);
        }
        Ok((WRONG_RESULT, text)) => bail!("{name} gave a wrong result: {}", last_line(&text)),
        Ok((_, text)) => {
            eprintln!("{text}");
            last_line(&text).into()
        }
        Err(error) => {
            eprintln!("{error:#}");
            error.to_string().lines().next().unwrap_or_default().into()
        }
    };
    Ok(Some(reason))
}

fn last_line(text: &str) -> &str {
    text.trim().lines().last().unwrap_or("it failed without a message")
}

/// The recording's command and sources.
pub fn unmeasured() -> Recording {
    let examples = OURS.map(|(name, _)| sources::place_of(name));
    Recording {
        command: COMMAND.into(),
        also: METHOD.map(String::from).into_iter().chain(examples).collect(),
        ..Default::default()
    }
}

fn save(
    table: table::Table,
    samples: &Samples,
    ratios: &[Ratio],
    missing: &[(&str, String)],
) -> Result<()> {
    let by_name = |value: fn(&Ratio) -> Value| {
        Value::Object(Map::from_iter(ratios.iter().map(|ratio| (ratio.name.into(), value(ratio)))))
    };
    let rest = [
        ("ratios", by_name(|ratio| json!(ratio.median()))),
        ("ratios_by_process", by_name(|ratio| json!(ratio.values))),
        ("missing", missing.iter().map(|(name, _)| *name).collect()),
        ("samples", serde_json::to_value(samples)?),
    ];
    let recording = Recording {
        output: table.lines,
        rows: table.rows,
        rest: rest.into_iter().map(|(key, value)| (key.into(), value)).collect(),
        ..unmeasured()
    };
    recordings::save("bench", recording)?;
    let only = vec!["generated/bench".into(), "generated/translation".into()];
    generate::from_recordings(&generate::Generator { check: false, only })?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROW: &str = r#"{"section": "1,000,000 elements", "label": "add", "ms": [2.0]}"#;

    /// The reason that the peer is missing, and the time that was kept.
    fn outcome(run: Result<(i32, String)>) -> Result<(Option<String>, Option<f64>)> {
        let mut samples = Samples::default();
        let reason = add_peer(&mut samples, "CuPy", run)?;
        Ok((reason, samples.median("CuPy", samples::SMALL, "add")))
    }

    #[test]
    fn every_source_of_the_bench_can_be_hashed() {
        assert_eq!(recordings::hash_of_sources(&unmeasured(), &files::read).unwrap().len(), 64);
    }

    #[test]
    fn a_warning_does_not_hide_a_peers_samples() {
        assert_eq!(outcome(Ok((0, format!("warning\n{ROW}\n")))).unwrap(), (None, Some(2.0)));
    }

    #[test]
    fn a_peer_that_cannot_finish_is_missing() {
        let crashed = outcome(Ok((1, format!("{ROW}\nTraceback\nMemoryError\n"))));
        assert_eq!(crashed.unwrap(), (Some("MemoryError".into()), None));
        let absent = outcome(Err(anyhow::anyhow!("cannot start")));
        assert_eq!(absent.unwrap(), (Some("cannot start".into()), None));
    }

    #[test]
    fn a_wrong_result_fails_the_run() {
        let error = outcome(Ok((WRONG_RESULT, "element 7".into()))).unwrap_err();
        assert_eq!(error.to_string(), "CuPy gave a wrong result: element 7");
    }
}

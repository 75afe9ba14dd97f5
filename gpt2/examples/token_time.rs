//! Times tokens 100 to 228 of one text, and prints them for `cargo xtask bench`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use first_kernel::lesson;
use first_kernel::timing::Samples;
use gpt2::{Config, Model, Options, download, parse_file};
use serde::Deserialize;
use serde_json::json;

const TIMED: usize = 128;
/// The model is given this many tokens. Three more are the warm-up runs.
const GIVEN: usize = 98;
/// The numbers in the matrices that a token reads.
const WEIGHTS: usize = 123_532_032;
/// By this exit code, the bench tells a wrong text from a missing model.
const WRONG_RESULT: u8 = 42;

/// A prompt, and how Transformers continued it.
#[derive(Deserialize)]
struct Text {
    tokens: Vec<u32>,
}

fn main() -> Result<ExitCode> {
    let ctx = first_kernel::open()?;
    ensure!(!first_kernel::is_simulator(&ctx), "this benchmark needs a GPU");
    let Text { tokens } =
        serde_json::from_str(include_str!("../../benches/gpt2_text.json"))?;
    let config = parse_file(&download("config.json")?, Config::parse)?;
    let weights = download("model.safetensors")?;

    let section = format!("{WEIGHTS} elements");
    for (label, no_fusion, no_graph) in [
        ("plain", true, true),
        ("fused", false, true),
        ("fused, as a graph", false, false),
    ] {
        let options = Options { no_fusion, no_graph, ..Options::default() };
        let mut model = Model::load(config, &weights, &options)?;
        let mut text = tokens[..GIVEN].to_vec();
        for &token in &text[..GIVEN - 1] {
            model.read(token)?;
        }
        let samples = Samples::by_clock(TIMED, || {
            model.read(text[text.len() - 1])?;
            text.push(model.predict()?);
            Ok(())
        })?;
        if let Err(error) = lesson::verify(&text[GIVEN..], |i| tokens[GIVEN + i]) {
            eprintln!("{error}");
            return Ok(ExitCode::from(WRONG_RESULT));
        }
        let ms = samples.values();
        println!("{}", json!({ "section": section, "label": label, "ms": ms }));
    }
    Ok(ExitCode::SUCCESS)
}

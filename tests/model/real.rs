//! The real GPT-2, against what Transformers gave. `record_logits.py` recorded that.

use std::time::Instant;

use gpt2::{Config, Model, Options, parse_file};
use serde::Deserialize;

/// The logits lie near -100, where an `f32` has steps of 0.00001.
const TOLERANCE: f32 = 0.002;

#[derive(Deserialize)]
struct Recording {
    prompt: String,
    tokens: Vec<u32>,
    text: String,
    stride: usize,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    best: u32,
    largest: f32,
    logits: Vec<f32>,
}

fn recording() -> Recording {
    serde_json::from_str(include_str!("real_model.json")).unwrap()
}

/// The program runs fused and as a graph, and the logits come from the plain launches.
#[test]
fn the_logits_and_the_text_are_those_of_transformers() {
    let Recording { prompt, tokens, text, stride, steps } = recording();
    let cache = first_kernel_tools::cache::writable_folder().unwrap().join("models");
    let mut program = super::program();
    program.args([&prompt, "--tokens", &steps.len().to_string()]).env("HF_HUB_CACHE", &cache);
    assert_eq!(super::printed(&mut program), format!("{text}\n"));
    let command = format!("cargo run --release -p gpt2 -- {prompt:?} --tokens {}", steps.len());
    assert_eq!(include_str!("../../book/gpt2-run.txt"), format!("$ {command}\n{text}\n"));

    let snapshots = cache.join("models--openai-community--gpt2/snapshots").read_dir();
    let folder = snapshots.unwrap().next().unwrap().unwrap().path();
    let config = parse_file(&folder.join("config.json"), Config::parse).unwrap();
    let options = Options { no_fusion: true, no_graph: true, ..Options::default() };
    let mut model = Model::load(config, &folder.join("model.safetensors"), &options).unwrap();

    let (&last, earlier) = tokens.split_last().unwrap();
    earlier.iter().for_each(|&token| model.read(token).unwrap());
    let mut token = last;
    for step in steps {
        let start = Instant::now();
        model.read(token).unwrap();
        token = model.predict().unwrap();
        let (logits, elapsed) = (model.logits().unwrap(), start.elapsed());
        let kept = Vec::from_iter(logits.iter().step_by(stride));
        assert_eq!((token, kept.len()), (step.best, step.logits.len()));

        let largest = (&logits[token as usize], step.largest);
        let mut worst = 0.0f32;
        for (ours, theirs) in kept.into_iter().zip(step.logits).chain([largest]) {
            assert!((ours - theirs).abs() <= TOLERANCE, "{ours} is not {theirs}");
            worst = worst.max((ours - theirs).abs());
        }
        println!("token {token}: off by at most {worst}, after {elapsed:.1?}");
    }
}

//! Turns a prompt into tokens, and prints each new token as the model makes it.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Error, Result, ensure};
use clap::Parser;
use first_kernel::lesson::{self, commas, counted};
use first_kernel::timing::Samples;
use first_kernel_words::visible;
use gpt2::{Config, Model, Options, parse_file};
use tokenizers::{DecodeOptions, EncodeOptions, Tokenizer};

/// Continues a text with GPT-2, always choosing the likeliest token.
#[derive(Parser)]
struct Args {
    /// The start of the text
    prompt: String,
    /// The most tokens to add
    #[arg(long, default_value = "20")]
    tokens: u32,
    /// A folder with config.json, tokenizer.json and model.safetensors [default:
    /// download openai-community/gpt2, which is 550 MB]
    #[arg(long, value_name = "FOLDER")]
    model: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    ensure!(
        !args.prompt.is_empty(),
        "the prompt is empty: give a text to continue"
    );
    let find = |name| match &args.model {
        Some(folder) => Ok(folder.join(name)),
        None => gpt2::download(name),
    };
    let config = parse_file(&find("config.json")?, Config::parse)?;
    let tokenizer = parse_file(&find("tokenizer.json")?, |bytes| {
        let text = first_kernel::source_text(bytes);
        tokenizers::from_str(&text).map_err(Error::from_boxed)
    })?;
    let prompt = encode(&tokenizer, &args.prompt)?;
    ensure!(
        prompt.len() + args.tokens as usize <= config.positions,
        "the text would be too long: the prompt has {}, `--tokens` adds {}, and the \
         model has room for {}",
        counted(prompt.len(), "token"),
        commas(args.tokens),
        commas(config.positions)
    );

    let mut model =
        Model::load(config, &find("model.safetensors")?, &args.options)?;
    if model.is_simulated() {
        eprintln!(
            "note: on the simulator each token takes seconds, the prompt's too"
        );
    }
    let mut decoder =
        tokenizer.decode_stream(prompt.clone(), DecodeOptions::default());
    show(&args.prompt)?;

    // ANCHOR: generate
    for &token in &prompt {
        model.read(token)?;
    }
    let mut times_ms = Vec::new();
    let mut last = None;
    for _ in 0..args.tokens {
        let start = Instant::now();
        if let Some(token) = last {
            model.read(token)?;
        }
        let token = model.predict()?;
        times_ms.push(start.elapsed().as_secs_f64() * 1e3);
        if Some(token) == config.end {
            break;
        }
        // One character can take several tokens, so there may be no text yet.
        if let Some(text) = decoder.step(&[token]).map_err(Error::from_boxed)? {
            show(&text)?;
        }
        last = Some(token);
    }
    // ANCHOR_END: generate
    println!();

    // The first time includes waiting for the prompt.
    let later = times_ms.into_iter().skip(1).collect();
    if let Some(samples) = Samples::from_values(later)
        && !model.is_simulated()
    {
        eprintln!("The median token took {:.3} ms.", samples.median());
    }
    Ok(())
}

fn encode(tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>> {
    let encodings = tokenizer.encode(text, &EncodeOptions::default()).wait();
    let tokens = encodings.map_err(Error::from_boxed)?[0].ids().to_vec();
    ensure!(!tokens.is_empty(), "the tokeniser has no token for this prompt");
    Ok(tokens)
}

/// Prints at once. An escape code is shown, so that the terminal does not obey it.
fn show(text: &str) -> Result<()> {
    print!("{}", visible(text));
    Ok(stdout().flush()?)
}

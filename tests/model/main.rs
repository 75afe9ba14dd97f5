//! The program `gpt2`: with a tiny seeded model, with bad input, and with the real GPT-2.

mod hub;
mod real;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use common::tiny_model::reference::Reference;
use common::tiny_model::seeded;
use first_kernel_words::visible;
use safetensors::Dtype;
use serde_json::json;

fn program() -> Command {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    let program = PROGRAM.get_or_init(|| {
        xtask::command::run(&mut xtask::command::cargo(&["build", "--locked", "--package=gpt2"]))
            .unwrap();
        common::scratch_folder().with_file_name("debug").join("gpt2")
    });
    let mut command = Command::new(program);
    command.env("RUST_BACKTRACE", "0");
    command
}

fn gpt2(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = program();
    command.args(arguments).arg("--model").arg(folder).current_dir(folder);
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !errors.contains("warning"), "{errors}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(command: &mut Command, phrases: &[&str]) {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]), "{errors}");
    assert!(phrases.iter().all(|phrase| errors.contains(phrase)), "{errors}");
}

/// What the program should print for these tokens.
fn text_of(tokens: &[u32]) -> String {
    let bytes = Vec::from_iter(tokens.iter().map(|&token| token as u8));
    visible(&String::from_utf8_lossy(&bytes)) + "\n"
}

#[test]
fn the_program_prints_the_prompt_and_its_continuation_as_text() {
    let folder = seeded::folder();
    for prompt in ["a", "né 日本\n", "\u{1b}[2J"] {
        let tokens = Reference(seeded::tensors()).continued(prompt, 8);
        let text = printed(&mut gpt2(folder.path(), &[prompt, "--tokens", "8"]));
        assert_eq!(text, text_of(&tokens));
        assert!(!text.contains('\u{1b}'));
    }
    assert_eq!(printed(&mut gpt2(folder.path(), &["a", "--tokens", "0"])), "a\n");
}

#[test]
fn the_text_stops_at_the_end_token() {
    let folder = seeded::folder();
    let mut config = seeded::config();
    config["eos_token_id"] = Reference(seeded::tensors()).continued("a", 1)[1].into();
    fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
    assert_eq!(printed(&mut gpt2(folder.path(), &["a"])), "a\n");
}

#[test]
fn files_as_other_programs_save_them_give_the_same_text() {
    let folder = seeded::folder();
    let run = || printed(&mut gpt2(folder.path(), &["a", "--tokens", "4"]));
    let before = run();
    let renamed = |(name, tensor)| (format!("transformer.{name}"), tensor);
    let tensors = seeded::tensors().into_iter().map(renamed).collect();
    seeded::write_weights(folder.path(), &tensors, Dtype::F32);
    for name in ["config.json", "tokenizer.json"] {
        let text = fs::read_to_string(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name), format!("\u{feff}{text}\r\n")).unwrap();
    }
    assert_eq!(run(), before);
}

#[test]
fn an_empty_or_long_prompt_is_refused_before_the_weights_are_read() {
    let folder = seeded::folder();
    fs::remove_file(folder.path().join("model.safetensors")).unwrap();
    let refused = |arguments: &[&str], phrases: &[&str]| {
        assert_refused(&mut gpt2(folder.path(), arguments), phrases)
    };
    refused(&[""], &["the prompt is empty"]);
    refused(&[&"a".repeat(109)], &["has 109 tokens", "adds 20", "room for 128"]);
    refused(&["a", "--tokens", "4294967295"], &["too long"]);
    refused(&[&"a".repeat(108)], &["cannot read", "model.safetensors"]);
}

#[test]
fn a_wrong_model_is_refused_with_the_cause() {
    let folder = seeded::folder();
    let refused = |phrases: &[&str]| assert_refused(&mut gpt2(folder.path(), &["a"]), phrases);
    let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    for (key, value, cause) in [
        ("model_type", json!("llama"), "not GPT-2: `model_type` is \"llama\""),
        ("activation_function", json!("relu"), "must be \"gelu_new\""),
        ("tie_word_embeddings", json!(false), "`tie_word_embeddings` is false"),
        ("n_head", json!(6), "`n_embd` 64 times that"),
        ("n_head", json!(u64::MAX), "from 1 to 64"),
        ("n_positions", json!(2048), "up to 1024"),
        ("n_layer", json!(u64::MAX), "lacks GPT-2's `h.2.ln_1.weight`"),
        ("vocab_size", json!(300), "[257, 192], and config.json needs [300, 192]"),
    ] {
        let mut config = seeded::config();
        config[key] = value;
        write("config.json", config.to_string().as_bytes());
        refused(&[cause]);
    }
    write("config.json", seeded::config().to_string().as_bytes());

    let whole = fs::read(folder.path().join("model.safetensors")).unwrap();
    for damaged in [&whole[..whole.len() / 2], &[], b"version https://git-lfs"] {
        write("model.safetensors", damaged);
        refused(&["model.safetensors", "cut short", "download it again"]);
    }
    seeded::write_weights(folder.path(), &seeded::tensors(), Dtype::I32);
    refused(&["holds I32, and the kernels take F32"]);
    for name in ["tokenizer.json", "config.json"] {
        for damaged in ["{\"model\": ", "{}", "[]"] {
            write(name, damaged.as_bytes());
            refused(&["cannot use", name]);
        }
    }
}

#[test]
fn a_cut_download_says_so_and_is_never_used() {
    let (folder, cache) = (seeded::folder(), tempfile::tempdir().unwrap());
    let mut command = program();
    command
        .args(["a", "--tokens", "4"])
        .env("HF_HOME", cache.path())
        .env("HF_HUB_CACHE", cache.path());
    command.env("HF_ENDPOINT", hub::serve(folder.path().into()));
    assert_refused(&mut command, &["model.safetensors", "did not finish", "again"]);
    let from_folder = printed(&mut gpt2(folder.path(), &["a", "--tokens", "4"]));
    assert_eq!(printed(&mut command), from_folder);
    drop(folder);
    assert_eq!(printed(&mut command), from_folder);
}

#[test]
fn a_readers_kernel_is_used_or_refused() {
    let folder = seeded::folder();
    let with = |kernel: &str| {
        let source = format!("extern \"C\" __global__ void {kernel}");
        fs::write(folder.path().join("mine.cu"), source).unwrap();
        gpt2(folder.path(), &["a", "--tokens", "3", "--kernel", "mine.cu"])
    };
    let choosing = |token| format!("argmax(const float*, int* best, int) {{ *best = {token}; }}");
    assert_eq!(printed(&mut with(&choosing(98))), "abbb\n");
    let errors = with(&choosing(-1)).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&errors).contains("`argmax` chose no token"));
    assert_refused(&mut with("gelu(double* x, int n) {}"), &["takes (f64*, i32)"]);
    assert_refused(&mut with("gelu(float* x) {}"), &["passes (f32*, i32)"]);
    assert_refused(&mut with("relu(float* x, int n) {}"), &["one of these names"]);
    assert_refused(&mut with("gelu("), &["mine.cu"]);
}

//! What cargo builds, and what makes a recording stale.

use first_kernel_lessons::recording::Recording;
use serde_json::Value;
use xtask::{files, recordings, sources};

fn cargo_json(arguments: &[&str]) -> Value {
    let mut cargo = xtask::command::cargo(arguments);
    // This only unlocks `--unit-graph`, which builds nothing.
    let output = cargo.env("RUSTC_BOOTSTRAP", "1").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// What a cargo command would compile.
fn units(arguments: &[&str]) -> Vec<Value> {
    let graph = cargo_json(&[arguments, &["-Zunstable-options", "--unit-graph"]].concat());
    graph["units"].as_array().unwrap().clone()
}

fn sources_of(units: &[Value]) -> Vec<String> {
    let path = |unit: &Value| unit["target"]["src_path"].as_str().unwrap().replace('\\', "/");
    units.iter().map(path).collect()
}

#[test]
fn an_editor_checks_each_rust_exercise_and_no_test_builds_one() {
    let checked = sources_of(&units(&["check", "--workspace", "--all-targets"]));
    let tested = sources_of(&units(&["test", "--workspace"]));
    let originals = files::under("exercises/originals", ".rs");
    assert!(!originals.is_empty());
    for original in originals {
        let file = original.replace("originals/", "");
        assert!(checked.iter().any(|path| path.ends_with(&file)), "{file} is no target");
        assert!(!tested.iter().any(|path| path.ends_with(&file)), "{file} could break the tests");
    }
}

#[test]
fn the_tests_never_replace_the_program_that_runs_them() {
    let built = sources_of(&units(&["test"]));
    assert!(built.iter().any(|path| path.ends_with("xtask/src/lib.rs")));
    assert!(!built.iter().any(|path| path.ends_with("xtask/src/main.rs")));
}

#[test]
fn the_first_example_compiles_nothing_of_the_language_model() {
    let units = units(&["build", "--example=vector_add"]);
    let is_built = |name: &str| units.iter().any(|unit| unit["target"]["name"] == name);
    assert!(is_built("cudarc"));
    for name in ["gpt2", "hf_hub", "safetensors", "tokenizers"] {
        assert!(!is_built(name), "{name}");
    }
}

#[test]
fn no_proc_macro_is_stripped() {
    for profile in ["--profile=dev", "--profile=release"] {
        let mut macros = units(&["build", profile, "--example=vector_add"]);
        macros.retain(|unit| unit["target"]["kind"][0] == "proc-macro");
        assert!(!macros.is_empty());
        for unit in macros {
            let strip = unit["profile"]["strip"].to_string().to_lowercase();
            assert!(strip.contains("none"), "{profile}: {strip}");
        }
    }
}

/// The recordings that would go stale if `old` became `new` in one file.
fn stale_after(file: &str, old: &str, new: &str) -> Vec<String> {
    assert!(files::read(file).unwrap().contains(old), "{file} has no `{old}`");
    let edited = |path: &str| {
        let text = files::read(path)?;
        Ok(if path == file { text.replacen(old, new, 1) } else { text })
    };
    let hash = |recording: &Recording, read: sources::Reader| {
        recordings::hash_of_sources(recording, read).unwrap()
    };
    let watched = ["notebooks", "pinned", "race", "sanitizer_memcheck", "vector_add"];
    let mut all = recordings::all().unwrap();
    all.retain(|(name, _)| watched.contains(&name.as_str()));
    all.insert(0, ("bench".into(), xtask::bench::unmeasured()));
    all.retain(|(_, recording)| hash(recording, &edited) != hash(recording, &files::read));
    all.into_iter().map(|(name, _)| name).collect()
}

#[test]
fn a_comment_a_line_break_or_a_test_costs_no_recording() {
    const SAMPLES: &str = "crates/lessons/src/timing/samples.rs";
    let edits = [
        (SAMPLES, "/// The middle sample.", "/// The median.\n// More words."),
        (SAMPLES, "//! How", "//! Just how"),
        (SAMPLES, "self.quantile(0.5)", "self\n.quantile(\n0.5,\n)"),
        (SAMPLES, "900.0", "901.0"),
        ("crates/lessons/src/timing/bench.rs", "nothing was timed", "no clock ran"),
        ("examples/race.rs", "// ANCHOR: cpu", "/* Words. */"),
        ("kernels/ptx/vector_add.ptx", "//@line ", "//@line // Words."),
        ("benches/with_cuda.cu", "// ANCHOR: job", "// Words."),
        ("benches/with_cupy.py", "# ANCHOR: job", "# Words."),
        ("notebooks/6-timing.ipynb", "**Predict", "**Guess"),
        ("benches/harness.py", "\"\"\"Times", "\"\"\"Words.\n\nTimes"),
    ];
    for (file, old, new) in edits {
        assert_eq!(stale_after(file, old, new), [""; 0], "{file}: {new}");
    }
}

#[test]
fn a_change_to_what_is_measured_makes_its_recordings_stale() {
    let all = "bench pinned race sanitizer_memcheck vector_add";
    let with_notebooks = all.replace("bench", "bench notebooks");
    let edits = [
        ("crates/lessons/src/timing/samples.rs", "usize = 3", "usize = 4", "bench pinned race"),
        ("crates/host/src/compile.rs", "Ptx::from_src", "Ptx::from_file", all),
        ("crates/transfers/src/lane.rs", "new_stream()?", "default_stream()", "bench pinned"),
        ("examples/race.rs", "50_000_000", "60_000_000", "race"),
        ("kernels/ptx/vector_add.ptx", "add.f32", "sub.f32", all),
        // The sanitizer prints line numbers.
        ("kernels/ptx/vector_add.ptx", ".loc\t1 ", ".loc\t1 1", "sanitizer_memcheck"),
        ("kernels/ptx/no_guard.ptx", ".loc\t1 ", ".loc\t1 1", "sanitizer_memcheck"),
        ("benches/with_cuda.cu", "1'000'000", "2'000'000", "bench"),
        ("benches/with_cupy.py", "import cupy", "import numpy", "bench"),
        ("Cargo.lock", "\"cudarc\"\nversion = \"", "\"cudarc\"\nversion = \"1", &with_notebooks),
        ("notebooks/6-timing.ipynb", "n / 10", "n / 20", "notebooks"),
    ];
    for (file, old, new, stale) in edits {
        assert_eq!(stale_after(file, old, new).join(" "), stale, "{file}: {new}");
    }
}

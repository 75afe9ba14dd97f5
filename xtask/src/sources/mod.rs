//! What a recording depends on: the code that can change a measurement, and nothing else.

mod code;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use crate::files;

/// The library files that decide a result, by a name that the code using them must contain.
/// Printing tables, parsing flags and the simulator are left out: none is on a GPU's clock.
const LIBRARY: &[(&str, &[&str])] = &[
    ("open", &["crates/host/src/device/mod.rs"]),
    ("compile", &["crates/host/src/compile.rs", "crates/host/src/precompiled.rs"]),
    (
        "CheckedKernel",
        &[
            "crates/checked-launch/src/lib.rs",
            "crates/checked-launch/src/argument.rs",
            "crates/checked-launch/src/slices.rs",
        ],
    ),
    ("Bench", &["crates/lessons/src/timing/samples.rs"]),
    ("Samples", &["crates/lessons/src/timing/samples.rs"]),
    ("random", &["crates/lessons/src/lesson/inputs.rs"]),
    ("one_thread_each", &["crates/lessons/src/lesson/inputs.rs"]),
    (
        "Tolerance",
        &[
            "crates/lessons/src/judge/gpu.rs",
            "crates/lessons/src/judge/job.rs",
            "crates/lessons/src/judge/mod.rs",
            "crates/lessons/src/judge/plan.rs",
            "crates/lessons/src/judge/race.rs",
            "crates/lessons/src/judge/tolerance.rs",
            "crates/lessons/src/judge/verdict.rs",
        ],
    ),
    ("BreakEven", &["crates/lessons/src/judge/break_even.rs"]),
    ("Lane", &["crates/transfers/src"]),
    (
        "first_kernel_report",
        &[
            "crates/report/src/advice.rs",
            "crates/report/src/conclusions/mod.rs",
            "crates/report/src/data.rs",
            "crates/report/src/measure",
        ],
    ),
    ("VECTOR_ADD", &["kernels/vector_add.cu"]),
    ("VECTOR_ADD4", &["kernels/vector_add4.cu"]),
    ("INTENSITY", &["kernels/intensity.cu"]),
];
/// Other people's code that runs on the clock.
const TIMED_CRATES: [&str; 2] = ["cudarc", "rayon"];

/// A file's text. Tests supply edited ones.
pub type Reader<'a> = &'a dyn Fn(&str) -> Result<String>;

/// An example's own files, `also`, and all that they use. A kernel stands for its shipped PTX.
pub fn of(example: Option<&str>, also: &[String], read: Reader) -> Result<Vec<String>> {
    let mut waiting = also.to_vec();
    waiting.extend(example.map(place_of));
    let mut found = BTreeSet::new();
    while let Some(place) = waiting.pop() {
        let paths = files::under(&place, "");
        // A move can leave an empty folder behind, which must not pass for the code.
        ensure!(!paths.is_empty(), "{place} does not exist, or holds no file");
        for path in paths {
            // The host may compile a Rust kernel's module too, so that stands for itself.
            if path.starts_with("kernels/") && files::exists(&files::ptx_of(&path)) {
                found.insert(files::ptx_of(&path));
            } else if found.insert(path.clone()) && path.ends_with(".rs") {
                waiting.extend(used_by(&path, read)?);
            }
        }
    }
    Ok(found.into_iter().collect())
}

/// An example's file, or its folder if it has several.
pub fn place_of(example: &str) -> String {
    let folder = format!("examples/{example}");
    if files::exists(&format!("{folder}/main.rs")) { folder } else { folder + ".rs" }
}

fn used_by(path: &str, read: Reader) -> Result<Vec<String>> {
    let tokens = code::rust_tokens(&read(path)?).with_context(|| format!("cannot read {path}"))?;
    let mut used = Vec::new();
    for (name, places) in LIBRARY {
        if tokens.iter().any(|token| token == name) {
            used.extend(places.iter().map(|place| place.to_string()));
        }
    }
    for call in tokens.windows(4) {
        if ["include_str", "include_bytes"].contains(&call[0].as_str()) {
            used.push(files::resolve(path, call[3].trim_matches('"')));
        }
    }
    Ok(used)
}

/// `shows_lines` is for a tool that prints a kernel's line numbers, which a comment can move.
pub fn hash(paths: &[String], shows_lines: bool, read: Reader) -> Result<String> {
    let mut text = build_settings(read)?;
    for path in paths {
        let code = code::of(path, &read(path)?, shows_lines);
        text += &code.with_context(|| format!("cannot read {path}"))?;
        text += "\0";
    }
    Ok(files::sha256(&text))
}

/// The timed crates' versions, and how a release build is optimised.
fn build_settings(read: Reader) -> Result<String> {
    let lock: toml::Table = toml::from_str(&read("Cargo.lock")?)?;
    let mut text = String::new();
    for package in lock["package"].as_array().context("Cargo.lock lists no packages")? {
        if package["name"].as_str().is_some_and(|name| TIMED_CRATES.contains(&name)) {
            text += package["version"].as_str().unwrap_or_default();
        }
    }
    let manifest: toml::Table = toml::from_str(&read("Cargo.toml")?)?;
    let release = manifest.get("profile").and_then(|profiles| profiles.get("release"));
    for key in ["opt-level", "lto", "codegen-units"] {
        text += &serde_json::to_string(&release.and_then(|release| release.get(key)))?;
    }
    Ok(text)
}

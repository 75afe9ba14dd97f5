//! What the simulator says of Rust kernels, as each compiler builds them.

use std::path::PathBuf;

use assert_cmd::Command;
use common::{assert_has, expect, outcome};
use rayon::prelude::*;
use serde_json::Value;
use xtask::{files, rust_ptx};

use super::{first_kernel, run_file};

/// Names the folder of a second Rust, which holds `bin/rustc` and `bin/cargo`. `.ci/run` sets it.
const OTHER_RUST: &str = "FIRST_KERNEL_OTHER_RUST";
const WRONG: &str = "tests/rust/kernels/wrong.rs";

type Runner<'a> = &'a (dyn Fn() -> Command + Sync);

fn report(command: Runner, arguments: &[&str]) -> Value {
    common::json_of(
        command().env("FIRST_KERNEL_DEVICE", "sim").args(["run", "--json"]).args(arguments),
    )
}

fn remarks(report: &Value) -> Vec<&Value> {
    let launches = report["launches"].as_array().unwrap().iter();
    let lists = launches.flat_map(|launch| [&launch["findings"], &launch["warnings"]]);
    lists.flat_map(|list| list.as_array().unwrap()).collect()
}

fn correct_kernels_pass(command: Runner) {
    let report = report(command, &["tests/rust/kernels/correct.rs"]);
    assert_eq!(
        (&report["verdict"], remarks(&report)),
        (&"clean".into(), vec![]),
        "{}",
        report["error"]
    );
    let launches = report["launches"].as_array().unwrap();
    assert!(launches.len() >= 20 && launches.iter().all(|launch| launch["note"].is_null()));
    let printed: String = launches.iter().filter_map(|launch| launch["printed"].as_str()).collect();
    assert_eq!(printed, "plain 100% {é}\n   2.500 -3 true 7 2.5\n");
}

fn mistakes_are_named(command: Runner) {
    let source = files::read(WRONG).unwrap();
    let launches =
        source.lines().filter_map(|line| line.strip_prefix("// launch: ")?.split('<').next());
    let expectations = source
        .lines()
        .enumerate()
        .filter_map(|(index, line)| Some((index + 2, line.trim().strip_prefix("// finds: ")?)));
    let (launches, expectations) = (Vec::from_iter(launches), Vec::from_iter(expectations));
    assert_eq!(launches.len(), expectations.len());
    launches.par_iter().zip(expectations).for_each(|(kernel, (line, phrases))| {
        let report = report(command, &[WRONG, "--kernel", kernel]);
        let [only] = remarks(&report)[..] else { panic!("{kernel}: {report:#}") };
        let message = only["message"].as_str().unwrap();
        assert_has(message, &[&format!("--> {WRONG}:{line}:"), &format!("kernel `{kernel}`")]);
        assert_has(message, &Vec::from_iter(phrases.split(" | ")));
        assert!(!message.contains("__") && !message.contains("Idx"), "{message}");
    });
}

/// A comment at the end keeps the shipped PTX from serving.
fn the_books_kernels_give_the_shipped_results(command: Runner) {
    let folder = common::Folder::with("ball.rs", files::read("kernels/rust/ball.rs").unwrap());
    let mut kernels = rust_ptx::kernels().unwrap();
    kernels.retain(|path| !path.ends_with("notebook.rs") && !path.ends_with("_wrong.rs"));
    for kernel in &kernels {
        folder.write("edited.rs", files::read(kernel).unwrap() + "// Edited.\n");
        let copy = folder.path("edited.rs");
        let (shipped, fresh) =
            (report(command, &[kernel]), report(command, &[copy.to_str().unwrap()]));
        assert_eq!(fresh["verdict"], "clean", "{kernel}: {fresh:#}");
        assert_eq!(fresh["buffers"], shipped["buffers"], "{kernel}");
    }
}

#[test]
#[ignore = "needs rust-src"]
fn this_compiler_builds_kernels() {
    correct_kernels_pass(&first_kernel);
    mistakes_are_named(&first_kernel);
    the_books_kernels_give_the_shipped_results(&first_kernel);
}

#[test]
#[ignore = "needs a second Rust"]
fn another_compiler_builds_kernels() {
    let Some(rust) = std::env::var_os(OTHER_RUST).map(PathBuf::from) else {
        return common::say_skipped(&format!("a second compiler: {OTHER_RUST} is not set"));
    };
    let command = || {
        let mut command = common::first_kernel();
        command.current_dir(common::root());
        command.env("RUSTC", rust.join("bin/rustc")).env("CARGO", rust.join("bin/cargo"));
        command
    };
    expect(command().args(["setup", "rust"]), true, &["Rust kernels are ready"]);
    let compiler_in = |mut command: Command| {
        let text = outcome(command.arg("doctor")).1;
        text.lines().find(|line| line.contains("builds Rust kernels")).expect(&text).to_owned()
    };
    assert_ne!(compiler_in(command()), compiler_in(first_kernel()));
    correct_kernels_pass(&command);
    mistakes_are_named(&command);
    the_books_kernels_give_the_shipped_results(&command);
}

#[test]
#[ignore = "needs rust-src"]
fn a_profile_marks_the_readers_lines_and_advises_in_rust() {
    let padded = files::read("kernels/rust/transpose.rs").unwrap();
    let flags = ["--profile", "--kernel", "transpose_padded"];
    assert!(!run_file(&padded, &flags).1.contains("help:"));
    let (code, text) = run_file(padded.replace("TILE + 1]", "TILE]"), &flags);
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["= (*tile)[x][y];", "one element longer"]);

    let columns = "// launch: k<<<8, 64>>>(random(65536), output(512))\n\
        use first_kernel_device::*;\n\
        #[kernel]\nfn k(x: &[f32], mut out: Output<f32>) {\n\
        let row = x.chunks_exact(128).nth(global_idx().x).unwrap();\n\
        let sum: f32 = row.iter().sum();\n\
        *out.mine().unwrap() = (sum as f64 * 0.1) as f32;\n}\n";
    let (_, text) = run_file(columns, &["--profile"]);
    assert_has(&text, &["let sum: f32 = row.iter().sum();", "512 bytes apart", "`thread_idx().x`"]);
    assert!(!text.contains("0.1f") && !text.contains("core"), "{text}");
}

#[test]
#[ignore = "needs rust-src"]
fn advice_fits_padding_and_bytewise_copies() {
    let source = "// launch: k<<<2, 32>>>(random(128), output(64))\n\
        use first_kernel_device::*;\n\
        #[repr(C)]\npub struct P(u8, f64, u16);\n\
        #[kernel]\nfn k(x: &[f32], mut out: Output<P>) {\n\
        let (i, mut window) = (global_idx().x, [0.0; 33]);\n\
        window.copy_from_slice(&x[i..i + 33]);\n\
        *out.mine().unwrap() = P(1, core::hint::black_box(&window)[16].into(), 2);\n}\n";
    let (_, text) = run_file(source, &["--profile"]);
    assert_has(&text, &["store 24 bytes apart; give neighbouring threads"]);
    assert!(!text.contains("load 4 bytes apart"), "{text}");
}

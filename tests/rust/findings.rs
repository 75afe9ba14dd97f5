//! What the simulator says of Rust kernels, as each compiler builds them.

use std::convert::Infallible;
use std::path::PathBuf;
use std::process::Command;

use common::assert_has;
use first_kernel_compilation::Request;
use first_kernel_runner::Settings;
use first_kernel_rustc::Toolchain;
use serde_json::Value;
use xtask::{files, rust_ptx};

use super::{first_kernel, run_file};

/// Names the folder of a second Rust, which holds `bin/rustc` and `bin/cargo`. `.ci/run` sets it.
const OTHER_RUST: &str = "FIRST_KERNEL_OTHER_RUST";
const WRONG: &str = "tests/rust/kernels/wrong.rs";

fn report(path: &str) -> Value {
    common::json_of(first_kernel().env("FIRST_KERNEL_DEVICE", "sim").args(["run", "--json", path]))
}

fn remarks(report: &Value) -> Vec<&Value> {
    let launches = report["launches"].as_array().unwrap().iter();
    let lists = launches.flat_map(|launch| [&launch["findings"], &launch["warnings"]]);
    lists.flat_map(|list| list.as_array().unwrap()).collect()
}

#[test]
#[ignore = "needs rust-src"]
fn with_any_compiler_correct_kernels_pass() {
    let report = report("tests/rust/kernels/correct.rs");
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

#[test]
#[ignore = "needs rust-src"]
fn with_any_compiler_mistakes_are_named() {
    common::set_up_rust();
    let source = files::read(WRONG).unwrap();
    let file = Request::new(WRONG, &source);
    let compiled = Toolchain::find().unwrap().compile(&file);
    let launches =
        source.lines().filter_map(|line| line.strip_prefix("// launch: ")?.split('<').next());
    let expectations = source
        .lines()
        .enumerate()
        .filter_map(|(index, line)| Some((index + 2, line.trim().strip_prefix("// finds: ")?)));
    assert_eq!(launches.clone().count(), expectations.clone().count());
    for (kernel, (line, phrases)) in launches.zip(expectations) {
        let settings =
            Settings { kernels: vec![kernel.into()], budget: 3_000_000, ..Settings::default() };
        let mut compile = |_: &Request| Ok::<_, Infallible>(compiled.clone());
        let report = serde_json::json!(
            first_kernel_runner::run(&file, &mut compile, None, &settings).unwrap()
        );
        let [only] = remarks(&report)[..] else { panic!("{kernel}: {report:#}") };
        let message = only["message"].as_str().unwrap();
        assert_has(message, &[&format!("--> {WRONG}:{line}:"), &format!("kernel `{kernel}`")]);
        assert_has(message, &Vec::from_iter(phrases.split(" | ")));
        assert!(!message.contains("__") && !message.contains("Idx"), "{message}");
    }
}

/// A comment at the end keeps the shipped PTX from serving.
#[test]
#[ignore = "needs rust-src"]
fn with_any_compiler_the_books_kernels_give_the_shipped_results() {
    let folder = common::Folder::with("ball.rs", files::read("kernels/rust/ball.rs").unwrap());
    let mut kernels = rust_ptx::kernels().unwrap();
    kernels.retain(|path| !path.ends_with("notebook.rs") && !path.ends_with("_wrong.rs"));
    for kernel in &kernels {
        folder.write("edited.rs", files::read(kernel).unwrap() + "// Edited.\n");
        let (shipped, fresh) = (report(kernel), report(folder.path("edited.rs").to_str().unwrap()));
        assert_eq!(fresh["verdict"], "clean", "{kernel}: {fresh:#}");
        assert_eq!(fresh["buffers"], shipped["buffers"], "{kernel}");
    }
}

#[test]
#[ignore = "needs a second Rust"]
fn another_compiler_passes_those_tests() {
    let Some(rust) = std::env::var_os(OTHER_RUST).map(PathBuf::from) else {
        return common::say_skipped(&format!("a second compiler: {OTHER_RUST} is not set"));
    };
    let other = [("RUSTC", rust.join("bin/rustc")), ("CARGO", rust.join("bin/cargo"))];
    let version = |rustc: &PathBuf| Command::new(rustc).arg("--version").output().unwrap().stdout;
    assert_ne!(version(&other[0].1), version(&"rustc".into()));
    let mut tests = Command::new(std::env::current_exe().unwrap());
    tests
        .args(["--ignored", "with_any_compiler"])
        .envs(other)
        .env(common::IS_BUILT, common::built(""));
    assert_has(&common::outcome_of(&mut tests).1, &["test result: ok. 4 passed"]);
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
    let source = "// launch: fill<<<2, 32>>>(output(64))\n// launch: copy<<<2, 32>>>(random(128))\n\
        use first_kernel_device::*;\n\
        #[repr(C)]\npub struct P(u8, f64, u16);\n\
        #[kernel]\nfn fill(mut out: Output<P>) { *out.mine().unwrap() = P(1, 2.0, 3); }\n\
        #[kernel]\nfn copy(x: &[f32]) {\nlet mut window = [0.0; 33];\n\
        window.copy_from_slice(&x[global_idx().x..][..33]);\ncore::hint::black_box(&window);\n}\n";
    let (_, text) = run_file(source, &["--profile"]);
    assert_has(&text, &["store 24 bytes apart; give neighbouring threads"]);
    assert!(!text.contains("load 4 bytes apart"), "{text}");
}

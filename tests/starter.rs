//! The crate in `starter/` works away from the checkout, and prints what chapter 19 shows.

use std::fs;
use std::path::Path;

use common::{ROOT, assert_has};
use first_kernel_tools as tools;

const GUARD: &str = "if (i >= n) return;";

#[test]
#[ignore = "needs NVRTC, and builds a second workspace"]
fn a_copy_of_the_starter_tests_its_kernel_on_the_simulator() {
    // The simulator, which another test may have loaded, would pass for a driver.
    common::alone(test_a_copy);
}

fn test_a_copy() {
    first_kernel_nvrtc::install(&tools::NVRTC).unwrap();
    let folder = tempfile::Builder::new().prefix("my project ").tempdir().unwrap();
    let project = folder.path();
    assert!(!project.starts_with(common::root()), "the temporary folder is inside the checkout");
    copy(&Path::new(ROOT).join("starter"), project);
    copy(&Path::new(ROOT).join("Cargo.lock"), &project.join("Cargo.lock"));
    let path = format!("path = {}", serde_json::to_string(common::root()).unwrap());
    replace(&project.join("Cargo.toml"), r#"path = "..""#, &path);

    let tree = cargo(project, "tree --edges normal,build --depth 1 --prefix none", true);
    let dependencies: Vec<&str> = tree.lines().skip(1).collect();
    assert!(matches!(dependencies[..], [only] if only.starts_with("cudarc ")), "{tree}");

    // The broken kernel goes first, so that the build folder is left holding the good one.
    let kernel = project.join("src/collatz.cu");
    let source = replace(&kernel, GUARD, "");
    let report = cargo(project, "test awkward_sizes", false);
    assert_has(&report, &[&shown("no_guard.txt"), "test result: FAILED"]);

    fs::write(&kernel, source).unwrap();
    let report = cargo(project, "test", true);
    assert_has(&report, &["test result: ok. 3 passed"]);
    assert!(!report.contains("without optimisation"), "{report}");

    // SAFETY: this loads NVIDIA's driver if there is one, and nothing else here uses cudarc.
    if unsafe { first_kernel::cudarc::driver::sys::is_culib_present() } {
        common::say_skipped("the starter's message for a missing driver: this machine has one");
    } else {
        assert_eq!(cargo(project, "run", false), shown("no_driver.txt"));
    }
}

/// Standard output, then standard error.
#[track_caller]
fn cargo(project: &Path, arguments: &str, succeeds: bool) -> String {
    let output = common::cargo()
        .current_dir(project)
        .env("CARGO_TARGET_DIR", Path::new(ROOT).join("target/starter"))
        .env("FIRST_KERNEL_DEVICE", "sim")
        .args(["--quiet", "--color=never"])
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let text =
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).replace("\r\n", "\n");
    assert_eq!(output.status.success(), succeeds, "cargo {arguments}\n{text}");
    text
}

/// An output that the chapter includes, less its first line, which is the command.
fn shown(name: &str) -> String {
    let text = fs::read_to_string(Path::new(ROOT).join("tests/starter").join(name)).unwrap();
    text.lines().skip(1).map(|line| format!("{line}\n")).collect()
}

/// Returns what the file held before.
fn replace(file: &Path, old: &str, new: &str) -> String {
    let text = fs::read_to_string(file).unwrap();
    assert_has(&text, &[old]);
    fs::write(file, text.replace(old, new)).unwrap();
    text
}

/// `fs::copy` may keep a file's date, and cargo would then reuse an earlier run's build.
fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return fs::write(to, fs::read(from).unwrap()).unwrap();
    }
    fs::create_dir_all(to).unwrap();
    for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
        if name != "target" {
            copy(&from.join(&name), &to.join(&name));
        }
    }
}

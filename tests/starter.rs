//! The crate in `starter/` works away from the checkout, and prints what chapter 19 shows.

use common::{Folder, assert_has};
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
    let project = &common::project_from("starter", "..");

    let tree = cargo(project, "tree --edges normal,build --depth 1 --prefix none", true);
    let dependencies: Vec<&str> = tree.lines().skip(1).collect();
    assert!(matches!(dependencies[..], [only] if only.starts_with("cudarc ")), "{tree}");

    // The broken kernel goes first, so that the build folder is left holding the good one.
    let source = project.read("src/collatz.cu");
    project.write("src/collatz.cu", source.replace(GUARD, ""));
    let report = cargo(project, "test awkward_sizes", false);
    assert_has(&report, &[&shown("no_guard.txt"), "test result: FAILED"]);

    project.write("src/collatz.cu", source);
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

#[track_caller]
fn cargo(project: &Folder, arguments: &str, succeeds: bool) -> String {
    let mut words = arguments.split(' ');
    let mut cargo = common::nested_cargo(words.next().unwrap());
    cargo.current_dir(project).env("FIRST_KERNEL_DEVICE", "sim").args(words);
    let (succeeded, text) = common::outcome_of(&mut cargo);
    assert_eq!(succeeded, succeeds, "cargo {arguments}\n{text}");
    text
}

/// An output that the chapter includes, less its first line, which is the command.
fn shown(name: &str) -> String {
    let text = xtask::files::read(&format!("tests/starter/{name}")).unwrap();
    text.lines().skip(1).map(|line| format!("{line}\n")).collect()
}

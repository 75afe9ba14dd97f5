//! The crate that `first-kernel new` makes works away from the checkout, and prints what the book shows.

use std::process::Command;

use common::{Folder, assert_has, expect};
use xtask::files;

const GUARD: &str = "if (i >= n) return;";
const KERNEL: &str = "my-steps/src/collatz.cu";

#[test]
#[ignore = "needs NVRTC, and builds a second workspace"]
fn a_new_crate_is_tested_and_run_on_the_simulator() {
    // The simulator, which another test may have loaded, would pass for a driver.
    common::alone(test_a_new_crate);
}

fn test_a_new_crate() {
    let folder = &Folder::default();
    expect(&mut folder.run("first-kernel", &["new", "my-steps"]), true, &["exec cargo test"]);
    folder.write("my-steps/Cargo.lock", files::read("Cargo.lock").unwrap());
    assert!(!folder.read("my-steps/src/lib.rs").contains("ANCHOR"));
    let tree = run(folder, cargo("tree --all-features --depth 1 --prefix none"), true);
    assert!(tree.lines().skip(1).all(|line| line.starts_with("cudarc ")), "{tree}");

    let source = folder.read(KERNEL);
    folder.write(KERNEL, source.replace(GUARD, ""));
    let report = run(folder, under_exec(cargo("test awkward_sizes")), false);
    assert_has(&report, &[&shown("no_guard.txt"), "test result: FAILED"]);

    // What passes the tests also compiles in `main`.
    let headers = "#include <math.h>\n#include <stdint.h>\n#include <cuda_fp16.h>\n";
    folder.write(KERNEL, format!("{headers}{source}"));
    assert_has(&run(folder, under_exec(cargo("test")), true), &["test result: ok. 3 passed"]);
    let mut as_runner = cargo("run");
    let runner =
        format!("target.'cfg(all())'.runner=[{:?}, 'exec']", common::built("first-kernel"));
    as_runner.args(["--config", &runner]);
    assert_has(&run(folder, as_runner, true), &["starts at 77031, and takes 350 steps"]);

    run(folder, under_exec(cargo("build --features ship-ptx")), true);
    let mut with_no_compiler = under_exec(cargo("test --features ship-ptx --test kernel"));
    with_no_compiler.env("FIRST_KERNEL_NVRTC", "none").env("FIRST_KERNEL_CLANG", "none");
    assert_has(&run(folder, with_no_compiler, true), &["test result: ok. 3 passed"]);

    // SAFETY: this loads NVIDIA's driver if there is one, and nothing else here uses cudarc.
    if unsafe { first_kernel::cudarc::driver::sys::is_culib_present() } {
        assert_has(
            &run(folder, cargo("run --features ship-ptx"), true),
            &["Device: NVIDIA", "77031"],
        );
    } else {
        assert_eq!(run(folder, cargo("run --features ship-ptx"), false), shown("no_driver.txt"));
    }
}

#[test]
#[ignore = "needs NVRTC, and builds a second workspace"]
fn the_program_of_chapter_1_runs_in_a_new_crate() {
    let folder = Folder::default();
    expect(&mut folder.run("first-kernel", &["new", "squares"]), true, &[]);
    folder.write("squares/Cargo.lock", files::read("Cargo.lock").unwrap());
    for name in ["main.rs", "square.cu"] {
        let listing = files::read(&format!("tests/starter/squares/{name}")).unwrap();
        folder.write(&format!("squares/src/{name}"), listing);
    }
    let run_it =
        || common::outcome_of(under_exec(cargo("run")).current_dir(folder.path("squares")));
    assert_eq!(run_it(), (true, shown("squares/run.txt")));

    // The chapter has the reader round down, and look for the first wrong element.
    let main = folder.read("squares/src/main.rs");
    folder.write("squares/src/main.rs", main.replace(".div_ceil(block_size)", " / block_size"));
    let (succeeded, report) = run_it();
    assert!(!succeeded);
    assert_has(&report, &["element 768 is wrong"]);
}

#[test]
fn new_has_every_file_of_the_starter() {
    let mut tracked = files::under("starter", "");
    tracked.retain(|path| !["starter/.gitignore", "starter/Cargo.lock"].contains(&&**path));
    tracked.retain(|path| !path.starts_with("starter/target/"));
    let folder = Folder::default();
    expect(&mut folder.run("first-kernel", &["new", "starter"]), true, &[]);
    assert!(tracked.len() > 5);
    for path in tracked {
        assert!(folder.path(&path).is_file(), "{path} is not in crates/embedded-files/build.rs");
    }
}

#[test]
fn new_refuses_a_bad_name_and_overwrites_nothing() {
    let folder = Folder::with("mine/src/main.rs", "my work");
    expect(&mut folder.run("first-kernel", &["new", "mine"]), false, &["exists already"]);
    for name in ["1st", "a\"b", "cudarc", "."] {
        expect(&mut folder.run("first-kernel", &["new", name]), false, &["cannot name"]);
    }
    assert_eq!((folder.file_count(), folder.read("mine/src/main.rs")), (1, "my work".into()));
}

fn cargo(arguments: &str) -> Command {
    let mut words = arguments.split(' ');
    let mut cargo = common::nested_cargo(words.next().unwrap());
    cargo.args(words);
    cargo
}

fn under_exec(command: Command) -> Command {
    let mut exec = Command::new(common::built("first-kernel"));
    exec.arg("exec").arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => exec.env(name, value),
            None => exec.env_remove(name),
        };
    }
    exec
}

#[track_caller]
fn run(folder: &Folder, mut command: Command, succeeds: bool) -> String {
    let (succeeded, text) = common::outcome_of(command.current_dir(folder.path("my-steps")));
    assert_eq!(succeeded, succeeds, "{command:?}\n{text}");
    text
}

/// An output that the chapter includes, less its first line, which is the command.
fn shown(name: &str) -> String {
    let text = files::read(&format!("tests/starter/{name}")).unwrap();
    text.lines().skip(1).map(|line| format!("{line}\n")).collect()
}

//! The crate works away from its checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{ROOT, expect, program};

fn run(command: &mut Command) {
    let (succeeded, text) = common::outcome_of(command);
    assert!(succeeded, "{command:?}\n{text}");
}

/// With no optimisation, because compiling is nearly all of this test's time.
fn install(root: &Path) -> Command {
    let mut command = common::nested_cargo("install");
    command.args(["--debug", "--config=profile.dev.package.first-kernel-sim.opt-level=0"]);
    command.args(["--bins", "--example=vector_add", "--example=race", "--example=report"]);
    command.arg("--root").arg(root);
    command
}

fn works_anywhere(root: &Path) {
    let installed = |name: &str| {
        let mut command = program(root.join("bin").join(name));
        command.current_dir(root);
        command
    };
    expect(installed("first-kernel").arg("doctor"), true, &["every sum is right"]);
    expect(installed("first-kernel").args(["hint", "guard"]), true, &["Hint 1"]);
    fs::copy(format!("{ROOT}/exercises/solutions/guard.cu"), root.join("mine.cu")).unwrap();
    expect(
        installed("first-kernel").args(["check", "guard", "--file", "mine.cu"]),
        true,
        &["is solved"],
    );
    expect(
        installed("vector_add").env("FIRST_KERNEL_NVRTC", "none"),
        true,
        &["All results match the CPU's (1,000,000 checked)"],
    );
    expect(installed("first-kernel").args(["new", "mine"]), true, &["Made the crate"]);
    assert!(fs::read_to_string(root.join("mine/Cargo.toml")).unwrap().contains("name = \"mine\""));
    fs::copy(format!("{ROOT}/tests/exec/programs/hello.cu"), root.join("hello.cu")).unwrap();
    expect(installed("first-kernel").args(["exec", "hello.cu"]), true, &["round 1, thread 2"]);
    expect(installed("race").env("FIRST_KERNEL_DEVICE", "sim"), true, &["Recorded on NVIDIA"]);
    expect(installed("report").arg("--recorded"), true, &["NVIDIA"]);
}

#[test]
#[ignore = "needs NVRTC, git and the crate registry, and builds everything again"]
fn installs_from_a_git_url() {
    let (source, root) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    // The working tree, so that uncommitted changes are tested too.
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.arg("--git-dir").arg(source.path().join(".git")).args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        ]);
        run(git.args(["--work-tree", ROOT]).args(arguments).current_dir(ROOT));
    };
    run(Command::new("git").args(["init", "--quiet"]).arg(source.path()));
    git(&["add", "--all"]);
    git(&["commit", "--quiet", "--no-gpg-sign", "--message=test"]);
    let url = format!(
        "file:///{}",
        source.path().display().to_string().replace('\\', "/").trim_start_matches('/')
    );
    run(install(root.path()).args(["--locked", "--git", &url, "first-kernel"]));
    drop(source);
    works_anywhere(root.path());
}

#[test]
#[ignore = "needs NVRTC, tar and the crate registry, and builds everything again"]
fn installs_from_its_packages() {
    let (source, root) = (
        tempfile::Builder::new().prefix("with spaces ").tempdir().unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let mut package =
        xtask::command::cargo(&["package", "--workspace", "--no-verify", "--allow-dirty"]);
    // The live book is built from a checkout, so its crate is not published.
    let unpublished = ["exercises", "gpt2", "tests", "xtask", "first-kernel-web-engine"];
    package.args(unpublished.map(|name| format!("--exclude={name}")));
    run(package.arg("--target-dir").arg(source.path()));

    let mut install = install(root.path());
    let version = format!("-{}.crate", env!("CARGO_PKG_VERSION"));
    for entry in fs::read_dir(source.path().join("package")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(&version) else { continue };
        run(Command::new("tar").current_dir(&source).arg("-xf").arg(format!("package/{file}")));
        let folder = source.path().join(file.trim_end_matches(".crate"));
        if name == "first-kernel" {
            install.arg("--path").arg(folder);
        } else {
            install.arg("--config").arg(format!("patch.crates-io.{name}.path={folder:?}"));
        }
    }
    run(&mut install);
    drop(source);
    works_anywhere(root.path());
}

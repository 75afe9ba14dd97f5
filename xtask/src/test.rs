//! `cargo xtask test`: every lint and test, in stages. A failed stage does not stop the others.

use std::process::{Child, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use cargo_metadata::MetadataCommand;
use clap::ValueEnum;
use first_kernel_clang::{Clang, Runtime};
use first_kernel_nvrtc::NONE_FOR_MACOS;
use first_kernel_tools as tools;

use crate::command::{self, cargo};
use crate::setup::{self, HAS_NVRTC};
use crate::{emulated, files, generate, jupyter, live, node, system};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Stage {
    /// rustfmt, clippy, rustdoc, ESLint, tsc, Ruff, mypy, ShellCheck and actionlint
    Lint,
    /// The Rust tests, the ignored ones too
    Rust,
    /// That PTX, outputs, tables and plots are up to date
    Generated,
    /// Build the live book, and drive it in headless Chromium
    Browser,
    /// Run the notebooks through evcxr
    Notebooks,
    /// Lint and test the program `gpt2`, with the real model. Only on request, like the next three
    Model,
    /// The command and the examples for Windows, under Wine
    Windows,
    /// The same for Linux on Arm, under QEMU
    Arm,
    /// The live book in WebKit, Safari's engine
    Webkit,
}

const USUAL: [Stage; 5] =
    [Stage::Lint, Stage::Rust, Stage::Generated, Stage::Browser, Stage::Notebooks];

pub fn run(only: &[Stage]) -> Result<()> {
    let stages = if only.is_empty() { &USUAL } else { only };
    system::prepare(stages)?;
    let mut head_starts = Vec::new();
    if only.is_empty() && cfg!(target_os = "linux") {
        for stage in [Stage::Browser, Stage::Notebooks] {
            head_starts.extend(stage.start_building_ahead().map(|build| (stage, build)));
        }
    }
    let mut results = Vec::new();
    for &stage in stages {
        eprintln!("\n== {stage:?}");
        let start = Instant::now();
        let is_built = match head_starts.iter_mut().find(|(own, _)| *own == stage) {
            Some((_, build)) => build.wait()?.success(),
            None => false,
        };
        // A build that failed or did not start in the background is made again, to show why.
        let built = if is_built { Ok(()) } else { stage.build() };
        let result = built.and_then(|()| stage.run());
        let result = result.inspect_err(|error| eprintln!("error: {error:#}"));
        results.push((stage, result.is_ok(), start.elapsed().as_secs()));
    }
    eprintln!();
    for (stage, passed, seconds) in &results {
        eprintln!("{:<7}{stage:?} ({seconds} s)", if *passed { "ok" } else { "FAILED" });
    }
    ensure!(results.iter().all(|result| result.1), "a stage failed");
    Ok(())
}

impl Stage {
    /// Its longest builds, which need no other stage.
    pub fn build(self) -> Result<()> {
        match self {
            Self::Browser => setup::mdbook().and_then(|_| live::engine::build()).map(drop),
            Self::Notebooks => jupyter::BuildAhead::prepare()?.run(),
            _ => Ok(()),
        }
    }

    /// Runs [`build`](Self::build) on whatever time the earlier stages leave the cores.
    fn start_building_ahead(self) -> Result<Child> {
        // Other stages need this too, and two rustups must not add it at once.
        setup::rust_sources()?;
        let mut build = command::new("nice");
        build.args(["-n", "19"]).arg(std::env::current_exe()?);
        build.args(["build-ahead", &format!("{self:?}").to_lowercase()]);
        Ok(build.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
    }

    fn run(self) -> Result<()> {
        match self {
            Self::Lint => lint_rust().and(lint_others()),
            Self::Rust if HAS_NVRTC => {
                setup::cpp_compilers()?;
                setup::rust()?;
                first_kernel_nvrtc::install(&tools::NVRTC_13)?;
                command::run(&mut cargo(&[
                    "test",
                    "--locked",
                    "--no-fail-fast",
                    "--",
                    "--include-ignored",
                    // The stage `generated` makes the same comparison.
                    "--skip=book::the_examples_print_what_the_book_shows",
                ]))
            }
            Self::Rust => command::run(&mut cargo(&["test", "--locked", "--no-fail-fast"])),
            Self::Generated if !HAS_NVRTC => {
                eprintln!("skipped: {NONE_FOR_MACOS}");
                Ok(())
            }
            Self::Generated => {
                setup::cpp_compilers()?;
                setup::rust()?;
                generate::run(&generate::Generator { check: true, only: Vec::new() })
            }
            Self::Browser => {
                build_live_book()?;
                // Some tests hold the page to the command.
                command::run(
                    node::script("test")?.env("FIRST_KERNEL", command::build(None, false)?),
                )
            }
            Self::Model => {
                setup::cpp_compilers()?;
                command::run(&mut cargo(&[
                    "clippy",
                    "--locked",
                    "--package=gpt2",
                    "--all-targets",
                    "--",
                    "--deny=warnings",
                ]))?;
                command::run(&mut cargo(&["test", "--locked", "--test=model", "--", "--nocapture"]))
            }
            Self::Windows => emulated::windows::test(),
            Self::Arm => emulated::arm::test(),
            Self::Webkit => {
                system::install(&[
                    ("WebKitWebDriver", "webkit2gtk-driver"),
                    ("xvfb-run", "xvfb xauth"),
                ])?;
                build_live_book()?;
                command::run(&mut node::script("test-webkit")?)
            }
            Self::Notebooks => {
                setup::cpp_compilers()?;
                setup::rust()?;
                command::run(jupyter::python()?.args(["tests/notebooks/run.py", "--built-ahead"]))
            }
        }
    }
}

fn build_live_book() -> Result<()> {
    command::run(setup::mdbook()?.arg("build"))?;
    live::build()?;
    live::add_to_book()
}

fn lint_rust() -> Result<()> {
    // cargo does not know of these: other programs compile them.
    let loose = [
        files::under("exercises/solutions", ".rs"),
        files::under("exercises/originals", ".rs"),
        ["starter", "kernels", "tests/rust/kernels", "tests/rust/own_crate"]
            .map(|folder| files::under(folder, ".rs"))
            .concat(),
        vec!["crates/rustc/src/proof_kernel.rs".into(), "xtask/wine/zig.rs".into()],
        vec!["crates/simulator/stand_in/lib.rs".into(), "tests/machine/fake_library.rs".into()],
    ];
    // Every package but the exercises, which are the reader's.
    let mut fmt = cargo(&["fmt", "--check"]);
    for package in MetadataCommand::new().no_deps().exec()?.packages {
        if package.name != "exercises" {
            fmt.arg(format!("--package={}", package.name));
        }
    }
    command::run(&mut fmt)?;
    command::run(command::new("rustfmt").args(["--check", "--edition=2024"]).args(loose.concat()))?;
    command::run(&mut cargo(&[
        "clippy",
        "--locked",
        "--all-targets",
        "--test=model",
        "--",
        "--deny=warnings",
    ]))?;
    let mut without_driver = cargo(&["clippy", "--locked", "--package=first-kernel-sim"]);
    without_driver.args(["--no-default-features", "--", "--deny=warnings"]);
    command::run(&mut without_driver)?;
    let starter = [
        "clippy",
        "--manifest-path=starter/Cargo.toml",
        "--config=tests/common/nested.toml",
        "--target-dir=target/tmp/nested",
        "--all-targets",
        "--",
        "--deny=warnings",
    ];
    command::run(&mut cargo(&starter))?;
    std::fs::create_dir_all(files::root().join("target/lint"))?;
    for library in &loose[4] {
        let mut clippy = command::new("clippy-driver");
        clippy.args([
            library,
            "--crate-type=cdylib",
            "--edition=2024",
            "--emit=metadata",
            "--out-dir=target/lint",
            "--deny=warnings",
        ]);
        command::run(clippy.env("FAKE", ""))?;
    }
    command::run(
        cargo(&["doc", "--locked", "--no-deps", "--lib"]).env("RUSTDOCFLAGS", "--deny=warnings"),
    )
}

fn lint_others() -> Result<()> {
    Runtime::set_up(Clang::find_or_install()?)?.lint()?;
    command::run(&mut node::script("lint")?)?;
    command::run(&mut node::script("typecheck")?)?;

    const REQUIREMENTS: &str = "xtask/python/requirements.txt";
    let environment = format!("python-lints-{}", &files::hash(&[REQUIREMENTS.into()])?[..12]);
    const RUFF: &str = "--config=xtask/python/ruff.toml";
    const MYPY: &str = "--config-file=xtask/python/mypy.ini";
    for arguments in
        [&["ruff", "check", RUFF][..], &["ruff", "format", "--check", RUFF], &["mypy", MYPY]]
    {
        command::run(
            setup::python_environment(&environment, &["-r", REQUIREMENTS])?
                .arg("-m")
                .args(arguments),
        )?;
    }

    let workflows = [
        files::under(".github/workflows", ".yml"),
        files::under("starter/.github/workflows", ".yml"),
    ]
    .concat();
    for (linter, files) in [("shellcheck", vec![".ci/run".into()]), ("actionlint", workflows)] {
        match command::stdout(command::new(linter).arg("--version")) {
            Some(_) => command::run(command::new(linter).args(files))?,
            None => eprintln!("skipped: {linter} is not installed"),
        }
    }
    Ok(())
}

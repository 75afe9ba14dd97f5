//! What the tests share.

mod folder;
pub mod tiny_model;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;

use assert_cmd::Command;
use first_kernel::cudarc::driver::{CudaContext, LaunchConfig};
use first_kernel_compilation::Request;
use first_kernel_host::device::driver::{Absence, Driver};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_tools as tools;
use xtask::command::cargo;
use xtask::files;

pub use folder::Folder;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Tells a test in a child process that the programs are built, perhaps by another compiler than its own.
pub const IS_BUILT: &str = "FIRST_KERNEL_TEST_IS_BUILT";

pub fn device() -> Arc<CudaContext> {
    first_kernel::open().unwrap()
}

/// Once, or two tests that start together would each build the library for kernels.
pub fn set_up_rust() {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| drop(first_kernel::set_up_rust().unwrap()));
}

pub fn shape(grid: [u32; 3], block: [u32; 3]) -> LaunchConfig {
    LaunchConfig { grid_dim: grid.into(), block_dim: block.into(), shared_mem_bytes: 0 }
}

/// Cargo, for a workspace that a test has made. All of them build in one folder.
pub fn nested_cargo(subcommand: &str) -> std::process::Command {
    let mut cargo = cargo(&[subcommand, "--quiet", "--color=never", "--config"]);
    cargo.arg(root().join("tests/common/nested.toml"));
    cargo.env("CARGO_TARGET_DIR", scratch_folder().join("nested"));
    cargo
}

/// A copy of a folder of the checkout, elsewhere, that depends on the checkout by its full path.
pub fn project_from(folder: &str, relative_path: &str) -> Folder {
    let project = Folder::with("Cargo.lock", files::read("Cargo.lock").unwrap());
    assert!(!project.as_ref().starts_with(root()), "the temporary folder is inside the checkout");
    let [old, new] = [Path::new(relative_path), root()].map(|path| format!("path = {path:?}"));
    for path in files::under(folder, "") {
        project.write(&path[folder.len() + 1..], files::read(&path).unwrap().replace(&old, &new));
    }
    project
}

/// The exit code and the output of `first-kernel run`, for a file of this name and contents.
pub fn run_file(name: &str, contents: impl AsRef<[u8]>, flags: &[&str]) -> (i32, String) {
    outcome(Folder::with(name, contents).run("first-kernel", &["run", name]).args(flags))
}

/// The JSON with which a command's output starts.
pub fn json_of(command: &mut Command) -> serde_json::Value {
    let text = outcome(command).1;
    serde_json::Deserializer::from_str(&text).into_iter().next().expect("JSON").expect(&text)
}

/// The text with each replacement made. The old text of each must be there.
#[track_caller]
pub fn edited(text: &str, replacements: &[[impl AsRef<str>; 2]]) -> String {
    replacements.iter().fold(text.into(), |text: String, [old, new]| {
        assert_has(&text, &[old.as_ref()]);
        text.replace(old.as_ref(), new.as_ref())
    })
}

/// The checkout's own name, for where `ROOT`'s `..` will not do.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Such as target/debug. A test program lies in its `deps`.
fn profile_folder() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().into()
}

/// Kept between runs, in the build folder.
pub fn scratch_folder() -> PathBuf {
    let folder = profile_folder().with_file_name("tmp");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// The command or an example. They belong to another package, so this builds them first.
pub fn built(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        if std::env::var_os(IS_BUILT).is_some() {
            return;
        }
        let mut build = cargo(&["build", "--quiet", "--examples", "--bin=first-kernel"]);
        build.args((!cfg!(debug_assertions)).then_some("--release"));
        assert!(build.status().unwrap().success());
    });
    profile_folder().join(name)
}

pub fn example(name: &str) -> Command {
    program(built(&format!("examples/{name}")))
}

pub fn first_kernel() -> Command {
    program(built("first-kernel"))
}

/// Runs away from the checkout, so that files it writes land in the build folder.
pub fn program(path: PathBuf) -> Command {
    let mut command = Command::new(path);
    command
        .current_dir(scratch_folder())
        .env("RUST_BACKTRACE", "0")
        .timeout(Duration::from_secs(300));
    command
}

/// The arguments with which this test program runs one test and no other.
pub fn only(test: &str) -> [&str; 3] {
    ["--exact", test, "--include-ignored"]
}

/// Runs the whole of the calling test in a process of its own.
pub fn alone(body: impl FnOnce()) {
    const ALONE: &str = "FIRST_KERNEL_TEST_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return body();
    }
    // The test harness names each thread after its test.
    let thread = std::thread::current();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(only(thread.name().unwrap())).env(ALONE, "1").stderr(Stdio::inherit());
    let output = child.output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains(" 1 passed"), "{}\n{text}", output.status);
}

/// Runs the calling test if the machine has no NVIDIA driver.
pub fn without_a_driver(body: impl FnOnce()) {
    // The simulator, which another test may have loaded, would pass for a driver.
    alone(|| match Driver::find() {
        Err(Absence::NoDriver) => body(),
        _ => say_skipped("this test needs a machine with no NVIDIA driver"),
    });
}

/// The exit code, and standard output followed by standard error. A crash fails the test.
pub fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    let text =
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).replace("\r\n", "\n");
    assert!(!text.contains("panicked"), "{command:?}\n{text}");
    (output.status.code().unwrap_or_else(|| panic!("{command:?} was killed\n{text}")), text)
}

#[track_caller]
pub fn expect(command: &mut Command, succeeds: bool, phrases: &[&str]) -> String {
    let (code, text) = outcome(command);
    assert_eq!(code == 0, succeeds, "{command:?} exited with {code}\n{text}");
    assert_has(&text, phrases);
    text
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is missing from:\n{text}");
    }
}

/// The source as NVRTC 12 and 13 compile it, each optimised and not.
pub fn every_build(file_name: &str, source: &str) -> Vec<(String, String)> {
    static COMPILERS: OnceLock<[Nvrtc; 2]> = OnceLock::new();
    let compilers = COMPILERS.get_or_init(|| {
        [tools::NVRTC, tools::NVRTC_13]
            .map(|tool| Nvrtc::load(&first_kernel_nvrtc::install(&tool).unwrap()).unwrap())
    });
    let build = |nvrtc: &Nvrtc, optimise| {
        let request = Request { optimise, ..Request::new(file_name, source) };
        let name = format!("NVRTC {} {}", nvrtc.version, if optimise { "-lineinfo" } else { "-G" });
        (name, request.with_sources(&nvrtc.compile(&request).unwrap().ptx))
    };
    compilers.iter().flat_map(|nvrtc| [build(nvrtc, true), build(nvrtc, false)]).collect()
}

/// What NVIDIA's assembler says of each kernel's registers and shared memory. It must accept them.
pub fn assemble(file_name: &str, ptx: &str, card: &str) -> String {
    const PTXAS: &str = "nvidia/cuda_nvcc/bin/ptxas";
    static PACKAGE: OnceLock<PathBuf> = OnceLock::new();
    let install = || tools::PTXAS.install_wheel(|folder| folder.join(PTXAS).is_file()).unwrap();
    let folder = Folder::with(file_name, ptx);
    let mut ptxas = program(PACKAGE.get_or_init(install).join(PTXAS));
    ptxas.current_dir(&folder).args(["-v", "-arch", card, file_name]);
    expect(&mut ptxas, true, &["Used "])
}

/// Says so even when the test harness hides a passing test's output.
pub fn say_skipped(why: &str) {
    std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {why}\n").as_bytes())
        .unwrap();
}

/// Whether it succeeded, and standard output followed by standard error.
pub fn outcome_of(command: &mut std::process::Command) -> (bool, String) {
    let output = command.output().unwrap();
    let text = first_kernel::source_text(&[output.stdout, output.stderr].concat());
    (output.status.success(), text)
}

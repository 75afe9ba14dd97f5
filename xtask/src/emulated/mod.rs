//! The stages `windows` and `arm`: the command and the examples, built for another system and run
//! under an emulator, with that system's own NVRTC and clang.

pub mod arm;
pub mod windows;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use first_kernel_tools::{self as tools, Tool, cache};
use serde_json::Value;

use crate::command::{self, cargo};
use crate::files;

/// They between them use every way to launch, copy and wait.
const EXAMPLES: [&str; 8] =
    ["vector_add", "transfers", "overlap", "pinned", "resident", "reduce", "transpose", "rust_add"];
/// Whole programs, from tests/exec/programs.
const PROGRAMS: [&str; 6] = ["hello", "managed", "classes", "callbacks", "symbols", "warps"];
const HEADERS: [Tool; 3] = [tools::RUNTIME_HEADERS, tools::CCCL_HEADERS, tools::CRT_HEADERS];

pub struct System {
    /// Rust's name for it.
    target: &'static str,
    linker: &'static str,
    /// pip's names for it.
    platforms: &'static [&'static str],
    nvrtc: Tool,
    /// Its cache folder.
    cache: PathBuf,
    /// Makes the command that runs one of its programs.
    emulator: Box<dyn Fn(&Path) -> Command>,
}

fn zig_folder(cache: &Path) -> PathBuf {
    cache.join("tools").join(tools::ZIG.folder_name()).join("ziglang")
}

impl System {
    fn cache_for(name: &str) -> Result<PathBuf> {
        Ok(cache::existing_folder()?.join("emulated").join(name))
    }

    /// The programs there would install these with their own Python.
    fn install_tools(&self) -> Result<()> {
        for tool in [&self.nvrtc, &tools::ZIG] {
            self.install(tool, self.platforms)?;
        }
        // These hold only headers, which are the same everywhere.
        HEADERS.iter().try_for_each(|tool| self.install(tool, &[]))
    }

    fn install(&self, tool: &Tool, platforms: &[&str]) -> Result<()> {
        let folder = self.cache.join("tools").join(tool.folder_name());
        if !folder.exists() {
            std::fs::create_dir_all(self.cache.join("tools"))?;
            let partial = tempfile::tempdir_in(&self.cache)?;
            tool.unpack_wheel_for(platforms, partial.path())?;
            std::fs::rename(partial.keep(), folder)?;
        }
        Ok(())
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = cargo(arguments);
        cargo.args(["--target", self.target, "--config"]);
        cargo.arg(format!("target.{}.linker='{}'", self.target, self.linker));
        cargo
    }

    fn build(&self) -> Result<()> {
        if !crate::setup::toolchain_has(self.target) {
            command::run(command::new("rustup").args(["target", "add", self.target]))?;
        }
        let mut build = self.cargo(&["build", "--locked", "--bin=first-kernel"]);
        command::run(build.args(EXAMPLES.map(|name| format!("--example={name}"))))?;
        let starter = ["build", "--manifest-path=starter/Cargo.toml", "--target-dir=target"];
        command::run(&mut self.cargo(&starter))
    }

    fn program(&self, name: &str) -> Result<PathBuf> {
        let ending = if self.target.contains("windows") { "exe" } else { "" };
        let folder = files::root().canonicalize()?.join("target").join(self.target).join("debug");
        Ok(folder.join(name).with_extension(ending))
    }

    /// Runs a program, and returns what it printed.
    fn expect(&self, name: &str, arguments: &[&str], code: i32, phrase: &str) -> Result<String> {
        eprintln!("$ {name} {}", arguments.join(" "));
        let mut command = (self.emulator)(&self.program(name)?);
        command.args(arguments).env("RUST_BACKTRACE", "0");
        let (actual, text) = command::capture(command)?;
        ensure!(
            actual == code && text.contains(phrase),
            "expected exit code {code} and `{phrase}`, but got {actual}:\n{text}"
        );
        Ok(text)
    }

    fn test(&self) -> Result<()> {
        for name in EXAMPLES {
            self.expect(&format!("examples/{name}"), &["--size", "257"], 0, "match the CPU")?;
        }
        let command =
            |arguments: &[&str], code, phrase| self.expect("first-kernel", arguments, code, phrase);
        command(&["setup", "clang"], 0, "clang is ready")?;
        command(&["doctor"], 0, "every sum is right")?;
        let text = command(&["run", "examples/add.cu"], 0, "No mistake found")?;
        ensure!(!text.contains("was not made"), "{text}");
        command(&["run", "tests/run/kernels/late_overrun.cu"], 1, "out-of-bounds")?;
        command(&["check", "guard", "--file", "exercises/solutions/guard.cu"], 0, "is solved")?;
        command(&["check", "guard", "--file", "exercises/originals/guard.cu"], 1, "out-of-bounds")?;

        let starter = self.program("collatz")?;
        command(&["exec", &starter.to_string_lossy()], 0, "takes 350 steps")?;
        let recorded: Value = serde_json::from_str(&files::read("tests/exec/recorded.json")?)?;
        for name in PROGRAMS {
            let text = command(&["exec", &format!("tests/exec/programs/{name}.cu")], 0, "")?;
            let lines = Value::from_iter(text.lines());
            let on_a_gpu = &recorded["programs"][format!("{name}.cu")]["output"];
            ensure!(lines == *on_a_gpu, "a GPU printed {on_a_gpu}, and this printed:\n{text}");
        }
        for (name, phrase) in [
            ("allocation_in_elements", "allocated here, with 64 bytes"),
            ("managed_before_the_wait", "before it has waited"),
            ("exit_with_output", "the program ends here"),
            ("crash", "the program crashes here"),
        ] {
            command(&["exec", &format!("tests/exec/mistakes/{name}.cu")], 1, phrase)?;
        }
        Ok(())
    }
}

//! The reader's rustc, and every unstable thing that is asked of it.

use std::fs;
use std::hash::Hasher;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::finish;
use super::sources::{FOLDER, Sources};
use first_kernel_compilation::{Compiled, Diagnostic, Error};
use first_kernel_tools::cache;
use first_kernel_tools::setting;

pub const TARGET: &str = "nvptx64-nvidia-cuda";
const OLDEST_MINOR_VERSION: u32 = 95;

/// For `core` and the device crate as well as for a kernel.
pub const FLAGS: [&str; 2] = [
    "-Ctarget-cpu=sm_70",
    // This pass copies a barrier into both arms of an `if`, and the block then waits at two.
    "-Zmir-enable-passes=-JumpThreading",
];
pub const DEVICE_FEATURES: &str =
    "-Zcrate-attr=feature(asm_experimental_arch,link_llvm_intrinsics)";
const KERNEL_FLAGS: [&str; 18] = [
    "-Zcrate-attr=feature(abi_ptx,asm_experimental_arch)",
    "--edition=2024",
    "--crate-name=kernel",
    "--extern=first_kernel_device",
    // Only an archive gets link-time optimisation, which puts `core` in the PTX with no linker.
    "--crate-type=staticlib",
    "--emit=link,asm=kernel.ptx",
    "-Clto=fat",
    "-Ccodegen-units=1",
    "-Copt-level=3",
    "-Cpanic=abort",
    // A driver refuses the PTX that comes with any fuller kind.
    "-Cdebuginfo=line-directives-only",
    // Each line's comment then says which calls it was inlined through.
    "-Zverbose-asm",
    // Code that is merged from two lines has neither's number.
    "-Cllvm-args=-sink-common-insts=false -hoist-common-insts=false -enable-tail-merge=false",
    // Nor does a load keep its number when it is moved down to its use.
    "-Cllvm-args=-disable-machine-sink",
    // Any function may hold a barrier, so LLVM must not copy a call into the arms of an `if` either.
    "-Cllvm-args=-force-attribute=convergent",
    // A call on a GPU costs registers, and hides which memory a pointer is in.
    "-Cllvm-args=-inline-threshold=1000",
    "--color=never",
    "--diagnostic-width=100",
];

pub const SET_UP_HELP: &str = "help: run `cargo xtask setup rust` in the book's folder, or \
    `first-kernel setup rust` if you installed it";

/// A rustc, and where its libraries for a GPU belong.
pub struct Toolchain {
    /// Such as `rustc 1.95.0`.
    pub(super) name: String,
    pub(super) folder: PathBuf,
}

impl Toolchain {
    /// The rustc on the path, or the one that `RUSTC` names, if it has been set up.
    pub fn find() -> Result<Self, Error> {
        let toolchain = Self::planned()?;
        if !Self::is_complete(&toolchain.folder) {
            let name = &toolchain.name;
            return Err(Error::NotInstalled(format!(
                "{name} is not set up for kernels\n{SET_UP_HELP}"
            )));
        }
        Ok(toolchain)
    }

    pub(super) fn planned() -> Result<Self, Error> {
        let description = output_of(rustc().arg("-vV"))?.stdout;
        let description = String::from_utf8_lossy(&description);
        let version = description.split_whitespace().nth(1).unwrap_or("of no known version");
        let name = format!("rustc {version}");
        let minor = version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
        if minor.is_none_or(|minor| minor < OLDEST_MINOR_VERSION) {
            return Err(Error::Broken(cannot_build(&name)));
        }
        // A library serves only the very compiler that built it.
        let hash = hash(library_recipe().chain([&*description]));
        let cache = cache::folder().map_err(|error| Error::Broken(error.to_string()))?;
        Ok(Self { name, folder: cache.join("tools").join(format!("rust-{version}-{hash}")) })
    }

    pub(super) fn libraries_in(folder: &Path) -> PathBuf {
        folder.join("lib/rustlib").join(TARGET).join("lib")
    }

    pub(super) fn is_complete(folder: &Path) -> bool {
        let entries = fs::read_dir(Self::libraries_in(folder)).into_iter().flatten().flatten();
        let names = Vec::from_iter(entries.map(|entry| entry.file_name().display().to_string()));
        let wanted = ["libcore", "compiler_builtins", "liblibm", "kernel_macros", "kernel_device"];
        wanted.iter().all(|wanted| names.iter().any(|name| name.contains(wanted)))
    }

    /// Compiles the book's first Rust kernel, and returns the compiler's name.
    pub fn try_compiling(&self) -> Result<String, Error> {
        let sources = Sources::new("add.rs", first_kernel_embedded_files::RUST_ADD, &[])?;
        let problem = match self.compile(&sources) {
            Ok(Compiled { ptx, .. }) if ptx.contains("\t.loc\t") => {
                match first_kernel_ptx::parse(&finish::name_files(&ptx, &["add.rs"])) {
                    Ok(_) => return Ok(self.name.clone()),
                    Err(error) => error.to_string(),
                }
            }
            Ok(_) => "its PTX names no source lines".into(),
            Err(error) => error.to_string(),
        };
        Err(Error::Broken(format!("{problem}\n{}", cannot_build(&self.name))))
    }

    pub fn compile(&self, sources: &Sources) -> Result<Compiled, Error> {
        let unwritable = |error| Error::Broken(format!("no temporary folder serves: {error}"));
        let scratch = write_out(sources).map_err(unwritable)?;
        let root = &sources.files[0];
        let mut rustc = rustc();
        rustc.current_dir(scratch.path()).arg(&root.path).args(["--target", TARGET]);
        rustc.args(FLAGS).args(KERNEL_FLAGS).arg("--sysroot").arg(&self.folder);
        rustc.arg("-L").arg(Self::libraries_in(&self.folder));
        rustc.arg(format!("--remap-path-prefix={}=rust", sysroot()?.display()));
        if !root.text.lines().any(|line| line.trim_start().starts_with("#![no_std]")) {
            rustc.arg("-Zcrate-attr=no_std");
        }
        let output = output_of(&mut rustc)?;
        let log = sources.rename_in(String::from_utf8_lossy(&output.stderr).trim_end());
        if !output.status.success() {
            return Err(Error::in_source(with_help(log, &root.text)));
        }
        let assembly = fs::read(scratch.path().join("kernel.ptx")).map_err(unwritable)?;
        let paths = Vec::from_iter(sources.files.iter().map(|file| file.path.as_str()));
        Ok(Compiled {
            ptx: finish::finish(&String::from_utf8_lossy(&assembly), &paths),
            instances: Vec::new(),
            warnings: Vec::from_iter(
                (!log.is_empty()).then(|| Diagnostic { text: log, ..Default::default() }),
            ),
        })
    }
}

fn write_out(sources: &Sources) -> io::Result<tempfile::TempDir> {
    let scratch = tempfile::tempdir()?;
    fs::create_dir(scratch.path().join(FOLDER))?;
    for file in &sources.files {
        fs::write(scratch.path().join(&file.path), &file.text)?;
    }
    Ok(scratch)
}

/// rustc's errors stay as they are. This adds what it cannot know.
fn with_help(log: String, source: &str) -> String {
    let help = if !source.contains("first_kernel_device") {
        "a kernel's file begins with `use first_kernel_device::*;`"
    } else if log.contains("cannot find macro `print") {
        "a kernel prints with `print_line!`"
    } else if log.contains("cannot index into a value of type `*mut [") {
        "a `shared!` array and a `*mut [T]` are pointers, so write `(*name)[i]`"
    } else if log.contains("cannot index into a value of type `first_kernel_device::Output") {
        "an output lends each thread its own element: `if let Some(element) = out.mine() { … }`"
    } else if log.contains("unsupported library call") {
        "a likely cause is a cast between a float and a `u128` or `i128`: go through 64 bits"
    } else if log.contains("file not found for module") {
        "a kernel's modules lie beside it, and in no folder: `mod ball;` is the file ball.rs"
    } else if ["`std`", "type `Vec`", "macro `vec`", "type `String`", "type `Box`"]
        .iter()
        .any(|name| log.contains(name))
    {
        "a kernel has `core`, but no `std` and no heap: use arrays, and let the host allocate"
    } else {
        return log;
    };
    format!("{log}\nhelp: {help}")
}

pub fn cannot_build(compiler: &str) -> String {
    format!(
        "{compiler} cannot build kernels, whose target is unstable\n\
         help: Rust 1.95 and 1.96 can: run `rustup toolchain install 1.96`, and set \
         RUSTUP_TOOLCHAIN=1.96"
    )
}

/// Unstable features are unlocked for this child alone.
pub fn unlocked(program: &str) -> Command {
    let mut command = Command::new(setting(&program.to_uppercase()).unwrap_or(program.into()));
    // rustup picks a toolchain by the working folder, so every call starts in the same place.
    command.current_dir(std::env::temp_dir()).env("RUSTC_BOOTSTRAP", "1");
    command
}

fn rustc() -> Command {
    unlocked("rustc")
}

pub fn sysroot() -> Result<PathBuf, Error> {
    let printed = output_of(rustc().arg("--print=sysroot"))?.stdout;
    Ok(String::from_utf8_lossy(&printed).trim().into())
}

fn output_of(rustc: &mut Command) -> Result<Output, Error> {
    rustc.output().map_err(|error| {
        let program = rustc.get_program().display();
        Error::Broken(format!("`{program}` cannot be run: {error}\nhelp: install Rust"))
    })
}

/// It changes with the device crate and with the flags.
pub fn fingerprint() -> String {
    hash(library_recipe().chain(KERNEL_FLAGS))
}

fn library_recipe<'a>() -> impl Iterator<Item = &'a str> {
    let files =
        first_kernel_embedded_files::DEVICE.iter().chain(first_kernel_embedded_files::MACROS);
    files.map(|(_, text)| *text).chain(FLAGS).chain([DEVICE_FEATURES])
}

/// FNV-1a. The standard library's hash may change from one Rust to the next.
fn hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = fnv::FnvHasher::default();
    for text in texts {
        hasher.write(text.replace('\r', "").as_bytes());
    }
    format!("{:016x}", hasher.finish())
}

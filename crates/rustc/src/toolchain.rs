//! The reader's rustc, and every unstable thing that is asked of it.

use std::fs;
use std::hash::Hasher;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::sources::{self, FOLDER, File};
use super::{Log, finish, signatures};
use first_kernel_compilation::{Compiled, Diagnostic, Error, Request};
use first_kernel_tools::cache;
use first_kernel_tools::setting;
use first_kernel_types::attach_signatures;

pub const TARGET: &str = "nvptx64-nvidia-cuda";
const OLDEST_MINOR_VERSION: u32 = 95;

/// For `core` and the device crate as well as for a kernel.
pub const FLAGS: [&str; 2] = [
    "-Ctarget-cpu=sm_70",
    // This pass copies a barrier into both arms of an `if`, and the block then waits at two.
    "-Zmir-enable-passes=-JumpThreading",
];
/// The versions of the crates that `setup rust` builds.
pub const LOCK_FILE: &str = include_str!("device.lock");
pub const DEVICE_FEATURES: &str =
    "-Zcrate-attr=feature(abi_unadjusted,asm_experimental_arch,link_llvm_intrinsics)";
const KERNEL_FLAGS: [&str; 9] = [
    "-Zcrate-attr=feature(abi_ptx,asm_experimental_arch)",
    "--edition=2024",
    "--crate-name=kernel",
    "--extern=first_kernel_device",
    // Only an archive gets link-time optimisation, which puts `core` in the PTX with no linker.
    "--crate-type=staticlib",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "--error-format=json",
    "--diagnostic-width=100",
];
/// Only the types of this build are used.
const DEBUG_FLAGS: [&str; 3] = ["--emit=asm,llvm-ir", "-Copt-level=0", "-Cdebuginfo=2"];
const OPTIMISED_FLAGS: [&str; 10] = [
    // The IR has the atomics' orderings, which the PTX has lost.
    "--emit=link,asm,llvm-ir",
    // Asking for IR would otherwise rename the constants.
    "-Zfewer-names=yes",
    "-Clto=fat",
    "-Copt-level=3",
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
        let description = output_of(rustc()?.arg("-vV"))?.stdout;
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

    /// The request's headers are the kernel's modules. Every build is for one target, and even the
    /// checking build is optimised.
    pub fn compile(&self, request: &Request) -> Result<Compiled, Error> {
        let compiled = self.compile_for_shipping(request)?;
        Ok(Compiled { ptx: finish::name_files(&compiled.ptx, request), ..compiled })
    }

    /// The PTX does not name its files yet, so it can serve under any name.
    pub fn compile_for_shipping(&self, request: &Request) -> Result<Compiled, Error> {
        request.check()?;
        let files = sources::files(request);
        let mut flags = OPTIMISED_FLAGS.to_vec();
        flags.extend((!request.optimise).then_some("-Coverflow-checks=on"));
        let (code, types) = std::thread::scope(|scope| {
            let types = scope.spawn(|| self.build(&files, &DEBUG_FLAGS));
            (self.build(&files, &flags), types.join().expect("a build returns its errors"))
        });
        let Built { assembly, ir, log } = code?;
        let signatures = signatures::read(&types?.assembly)?;
        let paths = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
        let warning = (!log.is_empty()).then(|| Diagnostic { text: log, ..Default::default() });
        Ok(Compiled {
            ptx: attach_signatures(&finish::finish(&assembly, &ir, &paths)?, &signatures),
            instances: Vec::new(),
            warnings: warning.into_iter().collect(),
        })
    }

    fn build(&self, files: &[File], flags: &[&str]) -> Result<Built, Error> {
        let unwritable = |error| Error::Broken(format!("no temporary folder serves: {error}"));
        let scratch = write_out(files).map_err(unwritable)?;
        let root = &files[0];
        let mut rustc = rustc()?;
        rustc.arg(scratch.path().join(&root.path)).arg("--out-dir").arg(scratch.path());
        rustc.args(["--target", TARGET]).args(FLAGS).args(KERNEL_FLAGS).args(flags);
        rustc.arg("--sysroot").arg(&self.folder).arg("-L").arg(Self::libraries_in(&self.folder));
        rustc.arg(format!("--remap-path-prefix={}=rust", sysroot()?.display()));
        rustc.arg(format!("--remap-path-prefix={}=", scratch.path().display()));
        if !root.text.lines().any(|line| line.trim_start().starts_with("#![no_std]")) {
            rustc.arg("-Zcrate-attr=no_std");
        }

        let output = output_of(&mut rustc)?;
        let log = Log::read(&output.stderr);
        // A message about a missing module has its whole path.
        let folder = format!("{}{}", scratch.path().display(), std::path::MAIN_SEPARATOR);
        let text = sources::rename_in(&log.text().replace(&folder, ""), files);
        if !output.status.success() {
            let help =
                log.help(root.text).map(|help| format!("\nhelp: {help}")).unwrap_or_default();
            return Err(Error::in_source(format!(
                "{} does not compile\n\n{text}{help}",
                root.name
            )));
        }
        let read = |name| fs::read_to_string(scratch.path().join(name)).map_err(unwritable);
        Ok(Built { assembly: read("kernel.s")?, ir: read("kernel.ll")?, log: text })
    }
}

/// rustc's own PTX, the LLVM IR that it comes from, and the warnings.
struct Built {
    assembly: String,
    ir: String,
    log: String,
}

fn write_out(files: &[File]) -> io::Result<tempfile::TempDir> {
    let scratch = tempfile::tempdir()?;
    fs::create_dir(scratch.path().join(FOLDER))?;
    for file in files {
        fs::write(scratch.path().join(&file.path), file.text)?;
    }
    Ok(scratch)
}

pub fn cannot_build(compiler: &str) -> String {
    format!(
        "{compiler} cannot build kernels, whose target is unstable\n\
         help: Rust 1.95 and 1.96 can: run `rustup toolchain install 1.96`, and set \
         RUSTUP_TOOLCHAIN=1.96"
    )
}

/// Unstable features are unlocked for this child alone.
pub fn unlocked(program: &str) -> Result<Command, Error> {
    let mut command = Command::new(setting(&program.to_uppercase()).unwrap_or(program.into()));
    // cargo and rustup obey the settings in the working folder and above it. Anyone can write to
    // the temporary folder, so every call starts in the user's cache.
    let cache = cache::existing_folder().map_err(|error| Error::Broken(error.to_string()))?;
    command.current_dir(cache).env("RUSTC_BOOTSTRAP", "1");
    Ok(command)
}

fn rustc() -> Result<Command, Error> {
    unlocked("rustc")
}

pub fn sysroot() -> Result<PathBuf, Error> {
    let printed = output_of(rustc()?.arg("--print=sysroot"))?.stdout;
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
    hash(library_recipe().chain(KERNEL_FLAGS).chain(OPTIMISED_FLAGS))
}

fn library_recipe<'a>() -> impl Iterator<Item = &'a str> {
    let files =
        first_kernel_embedded_files::DEVICE.iter().chain(first_kernel_embedded_files::MACROS);
    files.map(|(_, text)| *text).chain(FLAGS).chain([DEVICE_FEATURES, LOCK_FILE])
}

/// FNV-1a. The standard library's hash may change from one Rust to the next.
fn hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = fnv::FnvHasher::default();
    for text in texts {
        hasher.write(text.replace('\r', "").as_bytes());
    }
    format!("{:016x}", hasher.finish())
}

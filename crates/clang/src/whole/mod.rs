//! A whole CUDA C++ program: its host code for this machine, and its kernels for the simulator.
//!
//! clang does `<<< >>>`, templates and the registration of kernels itself. `runtime/` has the
//! library that its code calls.

mod lacking;
mod runtime;
mod sites;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use first_kernel_compilation::{Error, normalise, source_text};
use first_kernel_ptx::attached::attach_source;

use crate::front::{jobs, log};
use crate::{Answer, checks, llvm, ptx_of, shield};
pub use runtime::Runtime;

/// Each run that fails can show one header that is missing, or in UTF-16.
const MOST_RETRIES: usize = 32;

/// As lenient as nvcc. Its warnings are not repeated here.
const EITHER: &str = "-w -ferror-limit=5 -Wno-c++11-narrowing -Wno-register -Wno-non-pod-varargs \
    -Wno-reserved-user-defined-literal -fdebug-compilation-dir=.";
const CUDA: &str = "-include first_kernel/program.h";
const DEVICE: &str = "-target-sdk-version=12.0 -fgnuc-version=4.2.1 -fexceptions -fcxx-exceptions";
const CUDA_HOST: &str = "-x cuda --cuda-host-only -nocudainc -nocudalib --cuda-gpu-arch=sm_75 \
    -Xclang -target-sdk-version=12.0 -Xclang -fcuda-include-gpubinary";
/// Unoptimised, as nvcc leaves it. AddressSanitizer's pass puts a call before each load and store,
/// and does nothing else.
const HOST: &str = "-S -emit-llvm -o - -O0 -gline-tables-only -ffp-contract=off -fno-strict-return \
    -Xclang -fsanitize=kernel-address -Xclang -fsanitize-recover=kernel-address \
    -mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 -mllvm -asan-globals=0 \
    -mllvm -asan-opt=0 -mllvm -asan-kernel-mem-intrinsic-prefix \
    -mllvm -asan-memory-access-callback-prefix=__first_kernel_";

pub struct Program<'a> {
    /// `.cu` files, and any in plain C or C++.
    pub files: &'a [PathBuf],
    /// Such as `-Iinclude` and `-DN=4`.
    pub flags: &'a [String],
    /// An empty one, which must last while the program runs.
    pub folder: &'a Path,
}

/// One file on its way to an object file.
struct Unit<'a> {
    runtime: &'a Runtime,
    program: &'a Program<'a>,
    path: &'a Path,
    /// Its outputs have this path, with their own endings.
    stem: PathBuf,
    /// Empty headers stand in for these, because a program may include a library and not use it.
    missing_headers: Vec<String>,
    /// A copy in UTF-8 for each file in UTF-16, as `-remap-file` takes them.
    copies: Vec<String>,
}

impl Runtime {
    /// Returns the executable, and notes about what was left out of it.
    pub fn compile(&self, program: &Program) -> Result<(PathBuf, Vec<String>), Error> {
        let (mut objects, mut notes, mut has_main) = (Vec::new(), Vec::new(), false);
        for (index, path) in program.files.iter().enumerate() {
            let stem = program.folder.join(index.to_string());
            let (missing_headers, copies) = Default::default();
            let mut unit = Unit { runtime: self, program, path, stem, missing_headers, copies };
            has_main |= unit.compile(&mut notes)?;
            objects.push(unit.stem.with_extension("o"));
        }
        if !has_main {
            return Err(Error::in_source(
                "error: the program has no `main`\nhelp: name the file that has it too. For a kernel alone, use `first-kernel run`",
            ));
        }
        let name = program.files[0].file_stem().unwrap_or_default();
        let executable = program
            .folder
            .join("bin")
            .join(name)
            .with_added_extension(std::env::consts::EXE_EXTENSION);
        fs::create_dir(program.folder.join("bin")).map_err(cannot_write)?;
        let output = self.linker(&objects, &executable).output().map_err(cannot_write)?;
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stderr);
            let errors = Vec::from_iter(
                log.lines().filter(|line| !line.starts_with(">>>") && !line.is_empty()),
            );
            let help =
                "help: name each of the program's files, and define each function in one of them";
            return Err(Error::in_source(format!(
                "{}\n{help}",
                errors.join("\n").replace("ld.lld: ", "")
            )));
        }
        Ok((executable, notes))
    }
}

impl Unit<'_> {
    /// Returns whether it has `main`.
    fn compile(&mut self, notes: &mut Vec<String>) -> Result<bool, Error> {
        // In place of machine code, the host's code holds the path of the PTX.
        self.write("path", &format!("{}\0", self.stem.with_extension("ptx").display()))?;
        for _ in 0..MOST_RETRIES {
            let (host, optimised, checking) = thread::scope(|scope| {
                let unit = &*self;
                let start = |optimise| scope.spawn(move || unit.device(optimise));
                let builds = [true, false].map(|optimise| unit.is_cuda().then(|| start(optimise)));
                let host = self.host();
                let [optimised, checking] = builds
                    .map(|build| build.map(|it| it.join().expect("clang's step does not panic")));
                (host, optimised, checking)
            });
            match (host, optimised.transpose()) {
                (Err(Failure::Refused(log)), _) | (_, Err(Failure::Refused(log))) => {
                    self.learn(&log)?
                }
                (Err(Failure::Other(error)), _) | (_, Err(Failure::Other(error))) => {
                    return Err(error);
                }
                (Ok(has_main), Ok(ptx)) => {
                    self.write("ptx", &ptx.unwrap_or_default())?;
                    match checking {
                        Some(Ok(ptx)) => self.write("checking", &ptx)?,
                        Some(Err(Failure::Other(error))) => notes.push(error.as_note()),
                        Some(Err(Failure::Refused(_))) => {
                            notes.push(Error::in_source("").as_note())
                        }
                        None => {}
                    }
                    return Ok(has_main);
                }
            }
        }
        Err(Error::not_available("so many headers of other libraries"))
    }

    fn has_ending(&self, ending: &str) -> bool {
        self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
    }

    fn is_cuda(&self) -> bool {
        self.has_ending("cu")
    }

    fn write(&self, ending: &str, text: &str) -> Result<(), Error> {
        fs::write(self.stem.with_extension(ending), text).map_err(cannot_write)
    }

    /// Ends a command line, and returns the IR.
    fn front_end(&self, mut clang: Command, to_front_end: &[&str]) -> Result<String, Failure> {
        clang.args(self.program.flags).args(self.runtime.library_flags());
        clang.arg("-isystem").arg(&self.stem);
        for copy in &self.copies {
            clang.args(to_front_end).arg("-remap-file").args(to_front_end).arg(copy);
        }
        clang.args(self.is_cuda().then(|| CUDA.split(' ')).into_iter().flatten());
        match self.runtime.clang.answer(clang.arg(self.path))? {
            Answer { ir, log } if ir.is_empty() => Err(Failure::Refused(log)),
            Answer { ir, .. } => Ok(ir),
        }
    }

    fn host(&self) -> Result<bool, Failure> {
        let mut clang = self.runtime.host_compiler();
        clang.args(HOST.split(' ')).args(EITHER.split(' '));
        clang.args((!self.has_ending("c")).then_some("-std=gnu++17"));
        if self.is_cuda() {
            clang.args(CUDA_HOST.split(' ')).arg("-Xclang").arg(self.stem.with_extension("path"));
        }
        let marked = sites::mark(&self.front_end(clang, &["-Xclang"])?)?;
        self.write("ll", &marked.ir)?;
        self.write("variables", &marked.variables)?;
        let mut clang = self.runtime.host_compiler();
        clang.args(["-c", "-w", "-O0"]).arg(self.stem.with_extension("ll"));
        let log =
            self.runtime.clang.answer(clang.arg("-o").arg(self.stem.with_extension("o")))?.log;
        if log.is_empty() { Ok(marked.has_main) } else { Err(Error::damaged(log).into()) }
    }

    fn device(&self, optimise: bool) -> Result<String, Failure> {
        let mut clang = Command::new(&self.runtime.clang.file);
        clang.args(jobs::for_the_device(optimise)).args(["-aux-triple", &self.runtime.triple]);
        clang
            .args(DEVICE.split(' '))
            .args(EITHER.split(' ').filter(|flag| !flag.starts_with("-ferror")));
        let mut ir = self.front_end(clang, &[])?;
        if optimise {
            ir = self.runtime.clang.run(&jobs::optimiser(shield::shield(&ir)?))?.ir;
        }
        let mut module = llvm::read(&ir)?;
        let is_elsewhere =
            |one: &&llvm::Function| one.blocks.is_empty() && one.name.starts_with("_Z");
        if let Some(function) = module.functions.iter().find(is_elsewhere) {
            let name = first_kernel_ptx::names::demangle(function.name);
            let feature = format!(
                "the `__device__` function `{name}`, which another file would have to define. Define it in a header"
            );
            return Err(Error::not_available(feature).into());
        }
        if !optimise {
            checks::simplify(&mut module)?;
        }
        let mut ptx = ptx_of(&module, optimise)?;
        for path in &module.files {
            ptx = attach_source(&ptx, path, &read(Path::new(path)));
        }
        Ok(ptx)
    }

    /// Acts on a run that failed, if another is worth trying.
    fn learn(&mut self, log: &str) -> Result<(), Error> {
        let messages = log::parse(log);
        let Some(first) = messages.iter().find(|message| message.is_error) else {
            return Err(Error::damaged("clang gave neither code nor an error"));
        };
        if let Some(header) = messages.iter().find_map(|one| one.missing_header())
            && lacking::library_of(header).is_some()
            && !header.contains("..")
        {
            let empty = self.stem.join(header);
            fs::create_dir_all(empty.parent().unwrap_or(&empty)).map_err(cannot_write)?;
            self.missing_headers.push(header.into());
            return fs::write(empty, "").map_err(cannot_write);
        }
        if let Some(file) = messages.iter().find_map(|one| one.file_in_utf16()) {
            let ending = format!("copy{}", self.copies.len());
            self.copies.push(format!("{file};{}", self.stem.with_extension(&ending).display()));
            return self.write(&ending, &read(Path::new(file)));
        }
        if let Some(feature) = lacking::feature(first, &read(self.path), &self.missing_headers) {
            let place = first
                .places
                .first()
                .map(|(place, _)| format!(", at {}:{}", place.path, place.line));
            return Err(Error::not_available(feature + &place.unwrap_or_default()));
        }
        let help = match messages.iter().find_map(|message| message.missing_header()) {
            Some(name) if name.starts_with("helper_") => {
                "\nhelp: it is in the folder Common of NVIDIA's cuda-samples. Give that with `-I FOLDER`"
            }
            Some(_) => "\nhelp: give the folder that holds it, with `-I FOLDER`",
            None => "",
        };
        Err(Error::in_source(format!("{}{help}", log.trim_end())))
    }
}

enum Failure {
    /// With clang's log.
    Refused(String),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

fn read(path: &Path) -> String {
    normalise(&source_text(&fs::read(path).unwrap_or_default()))
}

fn cannot_write(error: std::io::Error) -> Error {
    Error::Broken(format!("cannot write a temporary file: {error}"))
}

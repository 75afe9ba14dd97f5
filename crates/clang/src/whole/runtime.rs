//! CUDA's runtime API and the C++ library, built once for this machine.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use first_kernel_cuda_source::stand_ins;
use first_kernel_tools::cache;

use crate::Clang;
use crate::front::headers::{BUILT_IN, LIBRARIES};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../runtime/", $name)))),*] };
}

const SOURCES: &[(&str, &str)] =
    files!["driver.cpp", "kernels.cpp", "memory.cpp", "streams.cpp", "watch.cpp"];
const HEADERS: &[(&str, &str)] = files![
    "driver.h",
    "include/assert.h",
    "include/bits/stdc++.h",
    "include/cuda_runtime.h",
    "include/driver_types.h",
    "include/first_kernel/program.h",
    "include/nvToolsExt.h",
    "include/vector_types.h"
];
/// NVIDIA's other names for parts of those, and what serves for each.
const OTHER_NAMES: [(&str, &str); 3] = [
    (
        "builtin_types.h cuda.h cuda_profiler_api.h cuda_runtime_api.h device_atomic_functions.h \
         device_functions.h device_launch_parameters.h math_functions.h vector_functions.h",
        "cuda_runtime.h",
    ),
    ("math_constants.h", "first_kernel/math_constants.h"),
    ("nvtx3/nvToolsExt.h", "nvToolsExt.h"),
];
/// The flags that zig gives clang for this system, one to a line.
const FLAGS: &str = "flags";

pub struct Runtime {
    pub(super) clang: Clang,
    folder: PathBuf,
    pub(super) triple: String,
    /// What the C++ library needs: folders of headers, and macros.
    flags: Vec<String>,
}

impl Runtime {
    /// Builds it in the cache folder, unless it is there.
    pub fn set_up(clang: Clang) -> Result<Self> {
        let files = files();
        let mut hasher = fnv::FnvHasher::default();
        (&files, &clang.file).hash(&mut hasher);
        let name = format!("cuda-runtime-{:016x}", hasher.finish());
        let is_complete = |folder: &Path| folder.join(FLAGS).is_file();
        let folder = cache::install(&name, is_complete, |folder| {
            eprintln!(
                "Whole programs need the C++ library. Its first build takes a minute or two."
            );
            for (path, text) in &files {
                let path = folder.join(path);
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                fs::write(path, text)?;
            }
            fs::write(folder.join(FLAGS), find_flags(&clang, folder)?)?;
            Self::open(clang.clone(), folder)?.build()
        })?;
        Self::open(clang, &folder)
    }

    fn open(clang: Clang, folder: &Path) -> Result<Self> {
        let text = fs::read_to_string(folder.join(FLAGS))?;
        let mut lines = text.lines().map(String::from);
        let triple = lines.next().context("zig has named no target")?;
        Ok(Self { clang, folder: folder.into(), triple, flags: lines.collect() })
    }

    fn build(&self) -> Result<()> {
        for (name, _) in SOURCES {
            let mut clang = self.host_compiler();
            clang.args(self.library_flags()).args(["-c", "-O2", "-std=c++17", name]);
            run(clang.arg("-o").arg(object_of(name)).current_dir(&self.folder))?;
        }
        // The first link builds the C++ library.
        let trial = tempfile::tempdir()?;
        fs::write(trial.path().join("main.cpp"), "int main() {}")?;
        run(&mut self.linker(&[trial.path().join("main.cpp")], &trial.path().join("main")))
    }

    /// Fails if clang warns of anything in the runtime's own source.
    pub fn lint(&self) -> Result<()> {
        let mut clang = self.host_compiler();
        clang.args(self.library_flags()).args(SOURCES.iter().map(|(name, _)| name));
        run(clang
            .args(["-fsyntax-only", "-std=c++17", "-Wall", "-Wextra", "-Werror"])
            .current_dir(&self.folder))
    }

    pub(super) fn host_compiler(&self) -> Command {
        let mut clang = Command::new(&self.clang.file);
        clang.args(["clang", "--no-default-config", "-nostdinc", "-target", &self.triple]);
        clang.args(["-Qunused-arguments", "-fno-color-diagnostics"]);
        clang.args((!cfg!(windows)).then_some("-fPIC"));
        clang
    }

    /// Code from under `/include/` counts as the reader's line that calls it.
    pub(super) fn library_flags(&self) -> Vec<String> {
        let ours = format!("-isystem{}", self.folder.join("include").display());
        let mut flags = [vec![ours], self.flags.clone()].concat();
        let folders = flags.iter().filter_map(|flag| flag.strip_prefix("-isystem"));
        let maps = Vec::from_iter(folders.map(|it| format!("-fdebug-prefix-map={it}=/include/of")));
        flags.extend(maps);
        flags
    }

    pub(super) fn linker(&self, inputs: &[PathBuf], program: &Path) -> Command {
        let mut linker = zig(&self.clang);
        linker.args(inputs).args(SOURCES.iter().map(|(name, _)| self.folder.join(object_of(name))));
        linker.args(["-s", "-o"]).arg(program);
        linker
    }
}

fn object_of(source: &str) -> PathBuf {
    Path::new(source).with_extension("o")
}

fn files() -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (path, text) in [SOURCES, HEADERS].concat() {
        files.push((path.into(), text.into()));
    }
    for (name, text) in BUILT_IN {
        files.push((format!("include/first_kernel/{name}"), text.to_string()));
    }
    for (name, text) in LIBRARIES.iter().filter(|(name, _)| *name != "type_traits") {
        files.push((format!("include/{name}"), text.to_string()));
    }
    for header in stand_ins::all(false) {
        if header.name.starts_with("first_kernel/") {
            files.push((format!("include/{}", header.name), header.text));
        }
    }
    for (names, ours) in OTHER_NAMES {
        for name in names.split(' ') {
            files.push((format!("include/{name}"), format!("#include <{ours}>\n")));
        }
    }
    files
}

/// `zig c++`, with its own headers for this system. It keeps the libraries that it builds.
fn zig(clang: &Clang) -> Command {
    let system = match env::consts::OS {
        "linux" => "linux-gnu.2.28",
        "windows" => "windows-gnu",
        other => other,
    };
    let mut zig = Command::new(&clang.file);
    zig.args(["c++", "-O2", "-target", &format!("{}-{system}", env::consts::ARCH)]);
    // With a cache that is shared and read-only, zig uses a folder of the user's own.
    if let Ok(folder) = cache::writable_folder() {
        zig.env("ZIG_GLOBAL_CACHE_DIR", folder.join("zig"))
            .env("ZIG_LOCAL_CACHE_DIR", folder.join("zig"));
    }
    zig
}

/// `zig c++` refuses CUDA, but shows how it would call clang.
fn find_flags(clang: &Clang, folder: &Path) -> Result<String> {
    let (source, output) = (folder.join("empty.cpp"), folder.join("empty.txt"));
    // zig would say nothing of a file that it has seen before.
    fs::write(&source, format!("// {}\n", folder.display()))?;
    let mut zig = zig(clang);
    // From the root, zig prints no path that is relative to another folder.
    zig.current_dir(clang.file.ancestors().last().unwrap_or(folder));
    let shown =
        zig.env("ZIG_VERBOSE_CC", "1").arg("-E").arg(source).arg("-o").arg(output).output()?;
    let line = String::from_utf8_lossy(&shown.stderr);
    let root = clang.file.ancestors().last().unwrap_or(folder);
    let (mut triple, mut flags) = (None, String::new());
    for flag in line.split(" -") {
        if let Some(path) = flag.strip_prefix("isystem ") {
            flags += &format!("-isystem{}\n", root.join(path).display());
        } else if flag.starts_with("D_") {
            flags += &format!("-{flag}\n");
        }
        triple = triple.or(flag.strip_prefix("target "));
    }
    Ok(format!("{}\n{flags}", triple.with_context(|| format!("zig does not work: {line:.400}"))?))
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(output.status.success(), "{:.4000}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

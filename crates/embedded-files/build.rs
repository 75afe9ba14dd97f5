//! Finds the book's files, and lists those of each kind.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Its raw samples are large, and no program shows it.
const LEFT_OUT: &str = "bench.json";
const STARTER: [&str; 11] = [
    "Cargo.toml",
    "build.rs",
    "include/math.h",
    "include/stdint.h",
    "include/stdio.h",
    "src/collatz.cu",
    "src/compile.rs",
    "src/lib.rs",
    "src/main.rs",
    "tests/kernel.rs",
    ".github/workflows/test.yml",
];

fn main() {
    let book = books_folder();
    println!("cargo::rustc-env=BOOK={}", book.display());
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (folder, ending) in [
        ("kernels/ptx", "ptx"),
        ("book/recorded", "json"),
        ("exercises/cases", "toml"),
        ("exercises/solutions", "cu"),
    ] {
        let folder = book.join(folder);
        println!("cargo::rerun-if-changed={}", folder.display());
        let list = out.join(format!("{ending}.rs"));
        fs::write(list, table(&folder, ending)).expect("OUT_DIR is writable");
    }
    for name in ["device", "macros"] {
        let folder = book.join("crates").join(name).join("src");
        println!("cargo::rerun-if-changed={}", folder.display());
        let list = out.join(format!("{name}.rs"));
        fs::write(list, table(&folder, "rs")).expect("OUT_DIR is writable");
    }
    let mut starter = String::from("&[\n");
    for path in STARTER {
        let mut file = book.join("starter").join(path);
        // `cargo package` leaves out a folder that holds a Cargo.toml.
        if !file.exists() {
            file.add_extension("packaged");
        }
        writeln!(starter, "({path:?}, include_str!({file:?})),").expect("a string has room");
    }
    fs::write(out.join("starter.rs"), starter + "]").expect("OUT_DIR is writable");
}

/// A package cannot reach outside itself, so `cargo package` copies in what `packaged/` links to.
/// A checkout does without those links, which git on Windows does not make.
fn books_folder() -> PathBuf {
    let own = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    let is_package = !own.join("../../kernels/ptx").is_dir();
    let checkout = own.ancestors().nth(2).filter(|_| !is_package);
    checkout.map_or(own.join("packaged"), Into::into)
}

/// Rust source for a slice of (file stem, contents).
fn table(folder: &Path, ending: &str) -> String {
    let entries = fs::read_dir(folder).expect("the book's files are there");
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension() == Some(ending.as_ref()) && !file.ends_with(LEFT_OUT));
    files.sort();
    let mut source = String::from("&[\n");
    for file in files {
        let stem = file.file_stem().unwrap_or_default();
        writeln!(source, "({stem:?}, include_str!({file:?})),").expect("a string has room");
    }
    source + "]"
}

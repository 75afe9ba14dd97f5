//! Compiles the stand-in driver library, which the crate embeds.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    for path in ["stand_in", "src/driver/serve.rs", "src/driver/wire.rs"] {
        println!("cargo::rerun-if-changed={path}");
    }
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if env::var_os("CARGO_FEATURE_DRIVER").is_none() {
        return;
    }
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    if variable("OPT_LEVEL") == "0" {
        println!("cargo::rustc-cfg=unoptimised");
    }

    let library = PathBuf::from(variable("OUT_DIR")).join("stand_in.bin");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["stand_in/lib.rs", "--crate-type=cdylib", "--crate-name=cuda", "--edition=2024"]);
    rustc.args(["-Cpanic=abort", "--target", &variable("TARGET")]);
    rustc.arg("-o").arg(&library);
    // The loader hands out a library that is already loaded when its own name is asked for.
    // `cargo::rustc-cdylib-link-arg` would give that name to a notebook's cells as well.
    match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => &mut rustc,
        // Not stripped: macOS 27 refuses some libraries that Rust 1.95 to 1.97 have stripped.
        "macos" => rustc.arg("-Clink-arg=-Wl,-install_name,libcuda.dylib"),
        _ => rustc.args(["-Clink-arg=-Wl,-soname,libcuda.so", "-Cstrip=symbols"]),
    };
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }

    let output = rustc.output().expect("rustc runs");
    if !output.status.success() {
        // `cargo check` for another system has no linker. `install` refuses the empty library.
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(
            variable("TARGET") != variable("HOST"),
            "the stand-in driver did not build:\n{log}"
        );
        println!("cargo::warning=the stand-in driver could not be linked for this target");
        fs::write(library, []).expect("OUT_DIR is writable");
    }
}

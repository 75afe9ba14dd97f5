//! Rust to PTX, with the reader's own rustc.

use std::path::PathBuf;

use cudarc::nvrtc::Ptx;
use first_kernel_compilation::Version;
use first_kernel_rustc::{Sources, Toolchain, name_files};

use crate::device;
use crate::error::Error;

/// The oldest card that Rust's atomics and shuffles serve.
const OLDEST_CARD: Version = Version(7, 0);

/// Compiles a kernel that is written in Rust, with the crate `first_kernel_device`. `file_name` is
/// what messages call it; no file is read.
///
/// The book's own kernels come ready compiled. Any other source goes to rustc, after
/// [`set_up_rust`] or `first-kernel setup rust`, and its warnings go to standard error.
///
/// In the PTX, each slice or output is an address, and their lengths follow the last parameter, in
/// order, each as a `usize`. A `CheckedKernel` adds those itself.
///
/// # Errors
/// If the source does not compile or is over 1 MiB, if rustc is needed and not set up, or if the
/// card is older than compute capability 7.0.
pub fn compile_rust(file_name: &str, source: &str) -> Result<Ptx, Error> {
    compile_rust_with_modules(file_name, source, &[])
}

/// [`compile_rust`] for a source that says `mod name;`. Each module is a name and a text, such as
/// `("ball", include_str!("ball.rs"))`, so the host can compile the same file.
///
/// # Errors
/// As for [`compile_rust`], and if a module's name is no identifier.
pub fn compile_rust_with_modules(
    file_name: &str,
    source: &str,
    modules: &[(&str, &str)],
) -> Result<Ptx, Error> {
    let card = device::request(file_name, source).target;
    if card < OLDEST_CARD {
        return Err(Error::Device(format!(
            "a Rust kernel needs compute capability {OLDEST_CARD}, and this card has {card}\n\
             help: set FIRST_KERNEL_DEVICE=sim to use the simulator"
        )));
    }
    let sources = Sources::new(file_name, source, modules)?;
    let ptx = match sources.shipped() {
        Some(ptx) => ptx,
        None => compile_afresh(file_name, &sources)?,
    };
    Ok(Ptx::from_src(sources.attach_to(&name_files(&ptx, &sources.names()))))
}

fn compile_afresh(file_name: &str, sources: &Sources) -> Result<String, Error> {
    let toolchain = Toolchain::find().map_err(|error| Error::needs_compiler(file_name, error))?;
    let compiled = toolchain.compile(sources)?;
    compiled.print_warnings();
    Ok(compiled.ptx)
}

/// Does what `first-kernel setup rust` does, for a build script: builds `core` and
/// `first_kernel_device` for a GPU in the cache folder, unless they are there for this rustc.
/// Returns their folder.
///
/// # Errors
/// If this rustc cannot build kernels, or its `rust-src` component cannot be had.
pub fn set_up_rust() -> Result<PathBuf, Error> {
    first_kernel_rustc::set_up().map_err(|error| Error::Compiler(format!("{error:#}")))
}

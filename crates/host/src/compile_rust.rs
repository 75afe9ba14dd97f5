//! Rust to PTX, with the reader's own rustc.

use std::path::{Path, PathBuf};

use cudarc::nvrtc::Ptx;
use first_kernel_compilation::{
    self as compilation, Compiled, Header, Request, Version, normalise,
};
use first_kernel_rustc::{Toolchain, shipped};

use crate::compile::is_not_shipped;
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
    if let Some(reason) = reason_that_the_card_cannot_serve() {
        return Err(Error::Device(reason));
    }
    let mut headers = Vec::new();
    for (module, text) in modules {
        if module.is_empty() || !module.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(Error::Source(format!(
                "`{module}` is no module's name: for the file ball.rs, give `ball`"
            )));
        }
        let name = Path::new(file_name).with_file_name(format!("{module}.rs"));
        headers.push(Header { name: name.display().to_string(), text: normalise(text) });
    }
    let source = normalise(source);
    let request = Request { headers: &headers, ..Request::new(file_name, &source) };
    let compiled = shipped_or_afresh(&request)?;
    compiled.print_warnings();
    Ok(Ptx::from_src(request.with_sources(&compiled.ptx)))
}

pub(crate) fn shipped_or_afresh(request: &Request) -> Result<Compiled, compilation::Error> {
    request.check()?;
    if let Some(reason) = reason_that_the_card_cannot_serve() {
        return Err(compilation::Error::Broken(reason));
    }
    if let Some(ptx) = shipped(request).filter(|_| request.optimise) {
        return Ok(Compiled { ptx, ..Compiled::default() });
    }
    let lead = if request.optimise { is_not_shipped(request) } else { String::new() };
    Toolchain::find().map_err(|why| why.after(&lead))?.compile(request)
}

fn reason_that_the_card_cannot_serve() -> Option<String> {
    let card = device::request("", "").target;
    (card < OLDEST_CARD).then(|| {
        format!(
            "a Rust kernel needs compute capability {OLDEST_CARD}, and this card has {card}\n\
             help: set FIRST_KERNEL_DEVICE=sim to use the simulator"
        )
    })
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

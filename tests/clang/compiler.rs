//! clang, as the command runs it.

use first_kernel_clang::Clang;
use first_kernel_compilation::{Compiled, Error, Request};

pub fn request(source: &str, optimise: bool) -> Request<'_> {
    Request { optimise, ..Request::new("k.cu", source) }
}

/// The PTX has its sources attached.
pub fn compiled(request: &Request) -> Result<Compiled, Error> {
    let compiled = Clang::find()?.compile(request)?;
    Ok(Compiled { ptx: request.with_sources(&compiled.ptx), ..compiled })
}

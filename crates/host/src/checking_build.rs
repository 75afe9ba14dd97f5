//! The checking build of PTX that we have compiled, from the sources that travel in it.

use first_kernel_clang::Clang;
use first_kernel_compilation::{Compiled, Error, Header, Request};
use first_kernel_ptx::attached::{MADE_BY_RUSTC, attach_note, attached_to, note_in};
use first_kernel_rustc::Toolchain;
use first_kernel_types::signatures_in;

/// The note that has a `Compiler`'s options and instances.
const SETTINGS: &str = "settings";

pub(crate) fn attach_settings(ptx: &str, request: &Request) -> String {
    attach_note(ptx, SETTINGS, &serde_json::json!([request.options, request.instances]).to_string())
}

/// The result has its sources attached.
///
/// # Errors
/// If the PTX is another compiler's, or if the source needs what this build lacks.
pub fn checking_build(ptx: &str) -> Result<Compiled, Error> {
    let mut files = attached_to(ptx).into_iter();
    // Another compiler's options are not known, and may have changed the source's meaning.
    let Some((file_name, source)) = files.next().filter(|_| !signatures_in(ptx).is_empty()) else {
        return Err(Error::Broken("the PTX does not come from `first_kernel`'s compilers".into()));
    };
    let headers = Vec::from_iter(files.map(|(name, text)| Header { name, text }));
    let settings = note_in(ptx, SETTINGS).and_then(|note| serde_json::from_str(&note).ok());
    let [options, instances]: [Vec<String>; 2] = settings.unwrap_or_default();
    let request = Request {
        headers: &headers,
        options: &options,
        instances: &instances,
        optimise: false,
        ..Request::new(&file_name, &source)
    };
    let compiled = match ptx.starts_with(MADE_BY_RUSTC) {
        true => Toolchain::find()?.compile(&request)?,
        false => Clang::find()?.compile(&request)?,
    };
    Ok(Compiled { ptx: request.with_sources(&compiled.ptx), ..compiled })
}

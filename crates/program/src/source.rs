//! A source, made ready for the compiler.

pub use first_kernel_syntax::source::{MAX_SOURCE_BYTES, source_text};

use crate::error::Error;

pub(crate) fn clean(file_name: &str, source: &str) -> Result<String, Error> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Error::Source(format!(
            "{file_name} is over the limit of {MAX_SOURCE_BYTES} bytes for a kernel's source"
        )));
    }
    Ok(source_text(source.as_bytes()))
}

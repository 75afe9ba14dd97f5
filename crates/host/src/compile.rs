//! CUDA C++ to PTX.

use cudarc::nvrtc::Ptx;
use first_kernel_compilation::{Request, normalise};

use crate::cpp::Cpp;
use crate::error::Error;
use crate::{device, precompiled};

/// Compiles a kernel's source. `file_name` is what error messages call it; no file is read.
///
/// The book's own kernels come ready compiled, so they need no tools. Any other source goes to
/// NVRTC, NVIDIA's run-time compiler, and its warnings go to standard error. If there is no
/// NVRTC and the device is the simulator, it goes to clang.
///
/// # Errors
/// If the source does not compile or is over 1 MiB, or if a compiler is needed and not installed.
pub fn compile(file_name: &str, source: &str) -> Result<Ptx, Error> {
    let source = normalise(source);
    let request = device::request(file_name, &source);
    request.check()?;
    let ptx = match precompiled::find(&source) {
        Some(ptx) => precompiled::retarget(&ptx, request.target),
        None => compile_afresh(&request)?,
    };
    Ok(Ptx::from_src(request.with_sources(&ptx)))
}

/// Leads up to the reason that there is no compiler.
pub(crate) fn is_not_shipped(request: &Request) -> String {
    format!("{} is new or edited, so it must be compiled, but ", request.file_name)
}

fn compile_afresh(request: &Request) -> Result<String, Error> {
    let compiler = Cpp::find().map_err(|why| why.after(&is_not_shipped(request)))?;
    let compiled = compiler.compile(request)?;
    compiled.print_warnings();
    Ok(compiled.ptx)
}

#[cfg(test)]
mod tests {
    use super::*;

    use first_kernel_embedded_files::VECTOR_ADD as SOURCE;

    use first_kernel_compilation::{MAX_SOURCE_BYTES, Version};

    #[test]
    fn shipped_ptx_serves_its_own_source_only() {
        let windows = format!("\u{feff}{}", SOURCE.replace('\n', "\r\n"));
        assert!(precompiled::find(&normalise(&windows)).is_some());
        assert!(precompiled::find(&SOURCE.replace("] + b[", "] * b[")).is_none());
    }

    #[test]
    fn shipped_ptx_is_marked_for_an_older_card() {
        assert!(
            precompiled::retarget(&precompiled::find(SOURCE).unwrap(), Version(6, 1))
                .contains("\n.target sm_61\n")
        );
    }

    #[test]
    fn an_oversized_source_is_refused_with_the_limit() {
        let error = compile("big.cu", &" ".repeat(MAX_SOURCE_BYTES + 1)).unwrap_err();
        assert!(error.to_string().contains("limit of 1048576 bytes"), "{error}");
    }
}

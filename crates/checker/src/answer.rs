//! Compiles an answer to a kernel exercise, in either language.

use first_kernel_program::nvrtc::{DEFAULT_TARGET, Nvrtc};
use first_kernel_program::{Error, compile_rust};
use first_kernel_sim::attach_source;

pub fn is_rust(file_name: &str) -> bool {
    file_name.to_lowercase().ends_with(".rs")
}

/// The PTX of an unoptimised build, then of an optimised one. Rust has only the second.
pub fn compile(file_name: &str, source: &str) -> Result<Vec<String>, Error> {
    if is_rust(file_name) {
        return Ok(vec![compile_rust(file_name, source)?.to_src()]);
    }
    let nvrtc = Nvrtc::find()?;
    // `-G` comes first: it keeps mistakes that the optimiser erases, and its lines are exact.
    let mut builds = Vec::new();
    for option in ["-G", "-lineinfo"] {
        let ptx = nvrtc.compile(file_name, source, DEFAULT_TARGET, &[option])?.ptx;
        builds.push(attach_source(&ptx, file_name, source));
    }
    Ok(builds)
}

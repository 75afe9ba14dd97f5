//! CUDA C++ to PTX. The program, its tests and `build.rs` all compile the kernel here.

use cudarc::nvrtc::{self, CompileError, CompileOptions, Ptx};

const NO_NVRTC: &str = "NVRTC, NVIDIA's kernel compiler, was not found\n\
    help: install NVRTC 12, and add its folder to LD_LIBRARY_PATH (on Windows, PATH)";

// ANCHOR: compile
pub fn compile() -> Result<Ptx, String> {
    // SAFETY: this loads NVIDIA's library, and we trust its start-up code.
    if !unsafe { nvrtc::sys::is_culib_present() } {
        return Err(NO_NVRTC.into());
    }
    let ours = env!("CARGO_MANIFEST_DIR");
    let toolkit = std::env::var("CUDA_PATH").unwrap_or("/usr/local/cuda".into());
    let options = CompileOptions {
        name: Some("src/collatz.cu".into()),
        arch: Some("compute_75"), // the oldest card that the program is to run on
        options: vec!["-lineinfo".into()], // lets compute-sanitizer name lines
        include_paths: vec![
            format!("{ours}/src"),        // your own headers
            format!("{ours}/include"),    // C's headers, which NVRTC lacks
            format!("{toolkit}/include"), // NVIDIA's, such as cuda_fp16.h
        ],
        ..Default::default()
    };
    match nvrtc::compile_ptx_with_opts(include_str!("collatz.cu"), options) {
        Ok(ptx) => Ok(ptx),
        Err(CompileError::CompileError { log, .. }) => Err(log.to_string_lossy().into()),
        Err(other) => Err(other.to_string()),
    }
}
// ANCHOR_END: compile

use std::sync::OnceLock;

use common::{device, shape};
use first_kernel::CheckedKernel;
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel_nvrtc::{self as nvrtc, Nvrtc};
use first_kernel_tools as tools;

/// The pinned NVRTC and the newest, with NVIDIA's headers installed.
pub fn compilers() -> &'static [Nvrtc; 2] {
    static COMPILERS: OnceLock<[Nvrtc; 2]> = OnceLock::new();
    COMPILERS.get_or_init(|| {
        let files = [nvrtc::set_up().unwrap(), nvrtc::install(&tools::NVRTC_13).unwrap()];
        files.map(|file| Nvrtc::load(&file).unwrap())
    })
}

/// Runs one block of a kernel whose only parameter is `float* out`, a buffer of `len` zeros.
#[track_caller]
pub fn run(ptx: Ptx, name: &str, threads: u32, len: usize) -> Vec<f32> {
    let ctx = device();
    let stream = ctx.default_stream();
    let kernel = CheckedKernel::load(&ctx, ptx, name).unwrap();
    let mut out = stream.alloc_zeros::<f32>(len).unwrap();
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&mut out);
    // SAFETY: each test's kernel stays within `len` elements.
    unsafe { launch.launch(shape([1; 3], [threads, 1, 1])) }.unwrap();
    stream.clone_dtoh(&out).unwrap()
}

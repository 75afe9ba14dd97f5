//! For notebooks: launches that cannot cost you your buffers, and results that display richly.
//!
//! End an evcxr cell with a [`View`] to show it.

#![warn(missing_docs)]

mod buffers;
mod contents;
mod timings;
mod trace;

use std::sync::Arc;

use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::nvrtc::Ptx;
use first_kernel_checked_launch::CheckedKernel;
use first_kernel_host::{Error, compile, compile_rust};
use first_kernel_views::{commas, counted};

pub use buffers::{buffer, grid, image, slice};
pub use first_kernel_views::{View, profile};
pub use timings::Timings;
pub use trace::trace;

/// Compiles `source` and loads its one kernel.
///
/// # Errors
/// The compiler's log, or a message if the source holds no kernel or several. In a notebook, the log
/// is shown as the cell's result instead.
pub fn kernel(ctx: &Arc<CudaContext>, source: &str) -> Result<CheckedKernel, Error> {
    let ptx =
        compile("cell.cu", source.trim_start_matches(['\r', '\n'])).map_err(show_in_a_notebook)?;
    only_kernel(ctx, ptx, "`__global__` function", "kernel")
}

/// The same for a kernel in Rust. Unless it is one of the book's, it needs `setup rust`.
///
/// # Errors
/// rustc's messages, or one of ours if the source holds no kernel or several.
pub fn rust_kernel(ctx: &Arc<CudaContext>, source: &str) -> Result<CheckedKernel, Error> {
    let ptx = compile_rust("cell.rs", source.trim_start_matches(['\r', '\n']))
        .map_err(show_in_a_notebook)?;
    only_kernel(ctx, ptx, "`#[kernel]` function", "rust_kernel")
}

/// evcxr sends an error's lines on after the cell has ended, so that some land under the next cell.
/// A view always stays with its own.
fn show_in_a_notebook(error: Error) -> Error {
    match error {
        Error::Source(log) if std::env::var_os("EVCXR_IS_RUNTIME").is_some() => {
            let mut view = View::default();
            view.mistake(&log);
            view.evcxr_display();
            Error::Source("the kernel does not compile".into())
        }
        other => other,
    }
}

fn only_kernel(
    ctx: &Arc<CudaContext>,
    ptx: Ptx,
    noun: &str,
    caller: &str,
) -> Result<CheckedKernel, Error> {
    match first_kernel_sim::Module::parse(&ptx.to_src())?.kernels() {
        [only] => CheckedKernel::load(ctx, ptx, &only.name),
        all => Err(Error::Source(format!(
            "this source has {}, and `lab::{caller}` takes one. `CheckedKernel::load` picks a \
             kernel by name",
            counted(all.len(), noun)
        ))),
    }
}

/// The device's name and limits.
///
/// # Errors
/// If a kernel has faulted.
pub fn device(ctx: &CudaContext) -> Result<View, Error> {
    let (free, total) = ctx.mem_get_info()?;
    let attribute = |attribute| ctx.attribute(attribute).map(commas);
    let mut view = View::default();
    view.heading(&ctx.name()?);
    view.table(&[
        vec![
            "memory".into(),
            format!("{} of {} MiB free", commas(free >> 20), commas(total >> 20)),
        ],
        vec!["multiprocessors".into(), attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?],
        vec!["threads in a warp".into(), attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE)?],
        vec![
            "most threads in a block".into(),
            attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        ],
    ]);
    Ok(view)
}

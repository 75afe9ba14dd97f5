//! Refuses a size before allocating for it. Running out of host memory would abort the program.

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_INTEGRATED;
use first_kernel_host::is_simulator;
use first_kernel_views::commas;

/// Checks that `bytes` fit in the device's free memory, and twice that in the host's.
///
/// # Errors
/// Says how much is needed and how much there is.
pub fn require_memory(ctx: &CudaContext, bytes: usize) -> Result<()> {
    let megabytes = |bytes: usize| commas(bytes.div_ceil(1_000_000));
    let (free, name) = (free_device_memory(ctx)?, ctx.name()?);
    ensure!(
        bytes <= free,
        "this size is too large: it needs {} MB of device memory, and {name} has {} MB free",
        megabytes(bytes),
        megabytes(free)
    );
    // The simulator keeps the device's memory, and its notes on each element, on the host too.
    let copies = if is_simulator(ctx) { 6 } else { 2 + usize::from(is_integrated(ctx)) };
    let needed = bytes * copies;
    let available = available_host_memory().unwrap_or(usize::MAX);
    ensure!(
        needed <= available,
        "this size is too large: it needs {} MB of host memory, and {} MB are free",
        megabytes(needed),
        megabytes(available)
    );
    Ok(())
}

/// Whether the GPU shares the host's memory, as a Jetson's does.
pub fn is_integrated(ctx: &CudaContext) -> bool {
    ctx.attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) == Ok(1)
}

/// The bytes that the device can still allocate.
///
/// # Errors
/// If the driver does not say.
pub fn free_device_memory(ctx: &CudaContext) -> Result<usize> {
    let free = ctx.mem_get_info()?.0;
    // There the driver's figure leaves out the page cache, which the system frees on demand.
    let shared = available_host_memory().filter(|_| is_integrated(ctx));
    Ok(free.max(shared.unwrap_or(0)))
}

/// The bytes of memory that this process can still use, if the system says (Linux does).
pub fn available_host_memory() -> Option<usize> {
    let read = |path| std::fs::read_to_string(path).ok();
    let meminfo = read("/proc/meminfo")?;
    let kibibytes = |key| {
        meminfo.lines().find_map(|line| {
            line.strip_prefix(key)?.split_whitespace().next()?.parse::<usize>().ok()
        })
    };
    let container = read("/sys/fs/cgroup/memory.max").and_then(|limit| limit.trim().parse().ok());
    Some((kibibytes("MemAvailable:")? * 1024).min(container.unwrap_or(usize::MAX)))
}

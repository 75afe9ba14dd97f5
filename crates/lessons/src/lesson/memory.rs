//! Refuses a size before allocating for it. Running out of host memory would abort the program.

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;
use first_kernel_host::is_simulator;
use first_kernel_views::commas;

/// Checks that `bytes` fit in the device's free memory, and twice that in the host's.
///
/// # Errors
/// Says how much is needed and how much there is.
pub fn require_memory(ctx: &CudaContext, bytes: usize) -> Result<()> {
    let megabytes = |bytes: usize| commas(bytes.div_ceil(1_000_000));
    let (free, name) = (ctx.mem_get_info()?.0, ctx.name()?);
    ensure!(
        bytes <= free,
        "this size is too large: it needs {} MB of device memory, and {name} has {} MB free",
        megabytes(bytes),
        megabytes(free)
    );
    // The simulator keeps the device's memory, and its notes on each element, on the host too.
    let needed = bytes * if is_simulator(ctx) { 6 } else { 2 };
    let available = available_host_memory().unwrap_or(usize::MAX);
    ensure!(
        needed <= available,
        "this size is too large: it needs {} MB of host memory, and {} MB are free",
        megabytes(needed),
        megabytes(available)
    );
    Ok(())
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

//! Catches what a driver prints for a kernel, which would otherwise land in the middle of the JSON.

#[cfg(unix)]
pub fn printed_during<T>(action: impl FnOnce() -> T) -> std::io::Result<(T, String)> {
    use std::fs::{self, File};
    use std::os::fd::AsFd;

    let folder = tempfile::tempdir().map_err(std::io::Error::other)?;
    let path = folder.path().join("printed");
    let file = File::create(&path)?;
    let usual = std::io::stdout().as_fd().try_clone_to_owned()?;
    send_output_to(&file)?;
    let result = action();
    send_output_to(&usual)?;
    Ok((result, String::from_utf8_lossy(&fs::read(path)?).into()))
}

#[cfg(unix)]
fn send_output_to(file: &impl std::os::fd::AsRawFd) -> std::io::Result<()> {
    // SAFETY: a null pointer means every stream. A GPU's `printf` writes to C's buffered one.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    // SAFETY: both descriptors are open, and standard output stays open.
    match unsafe { libc::dup2(file.as_raw_fd(), libc::STDOUT_FILENO) } {
        -1 => Err(std::io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Here the driver keeps a handle of its own, so the kernel's lines go straight out.
#[cfg(not(unix))]
pub fn printed_during<T>(action: impl FnOnce() -> T) -> std::io::Result<(T, String)> {
    Ok((action(), String::new()))
}

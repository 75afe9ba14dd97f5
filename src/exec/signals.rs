//! Waits for the program, and ends when it does.

use std::io::Result;
use std::process::Child;

/// Returns its exit code. A request to stop is passed on, so that the temporary folder is removed.
#[cfg(unix)]
pub fn wait_for(mut child: Child) -> Result<u8> {
    use std::os::unix::process::ExitStatusExt;
    use std::sync::atomic::{AtomicI32, Ordering};

    static CHILD: AtomicI32 = AtomicI32::new(0);
    extern "C" fn pass_on(signal: i32) {
        // SAFETY: a handler may call `kill`, and the process is our child.
        unsafe { libc::kill(CHILD.load(Ordering::Relaxed), signal) };
    }

    CHILD.store(child.id() as i32, Ordering::Relaxed);
    // SAFETY: the handler is safe to run at any moment.
    unsafe {
        libc::signal(libc::SIGTERM, pass_on as *const () as usize);
        libc::signal(libc::SIGINT, pass_on as *const () as usize);
    }
    let status = child.wait()?;
    let Some(signal) = status.signal() else { return Ok(status.code().unwrap_or(1) as u8) };
    if [libc::SIGSEGV, libc::SIGBUS].contains(&signal) {
        eprintln!("error: the program crashed in its host code, with {status}\n{CRASH_HELP}");
    }
    Ok(128 + signal as u8)
}

/// Returns its exit code.
#[cfg(windows)]
pub fn wait_for(mut child: Child) -> Result<u8> {
    let status = child.wait()?;
    let code = status.code().unwrap_or(1);
    if (code as u32) >> 28 == 0xC {
        eprintln!("error: the program crashed in its host code, with {status}\n{CRASH_HELP}");
    }
    Ok(u8::try_from(code).unwrap_or(u8::MAX))
}

const CRASH_HELP: &str = "help: look for an index past the end of a host array, a device pointer given to a C function, or a very large array on the stack";

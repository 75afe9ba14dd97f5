//! Asks the system whether host memory can be read, where reading it might crash.

use std::collections::HashSet;

/// No system has smaller pages.
const PAGE_BYTES: u64 = 4096;

/// The pages found readable so far. Good for one driver call: the program may unmap them later.
#[derive(Default)]
pub struct ReadablePages(HashSet<u64>);

impl ReadablePages {
    pub fn hold(&mut self, address: u64, len: usize) -> bool {
        let Some(end) = address.checked_add(len as u64) else { return false };
        (address / PAGE_BYTES..end.div_ceil(PAGE_BYTES)).all(|page| {
            self.0.contains(&page)
                || is_byte_readable(address.max(page * PAGE_BYTES)) && self.0.insert(page)
        })
    }
}

#[cfg(unix)]
fn is_byte_readable(address: u64) -> bool {
    use std::os::fd::AsRawFd;

    // With no way to ask, trust the caller, as a GPU's driver does.
    let Ok((_reader, writer)) = std::io::pipe() else { return address >= PAGE_BYTES };
    // SAFETY: the system checks the address, and fails the write if it is bad.
    let written = unsafe { libc::write(writer.as_raw_fd(), address as *const _, 1) };
    written == 1 || std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}

#[cfg(windows)]
fn is_byte_readable(address: u64) -> bool {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn ReadProcessMemory(
            process: isize,
            from: u64,
            to: *mut u8,
            len: usize,
            read: usize,
        ) -> i32;
    }
    const THIS_PROCESS: isize = -1;
    // SAFETY: the system checks the address, and the byte goes to a temporary.
    unsafe { ReadProcessMemory(THIS_PROCESS, address, &mut 0, 1, 0) != 0 }
}

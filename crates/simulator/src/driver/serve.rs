//! Does what the simulator asks of the program. It runs in the program's process, as a part of
//! the stand-in library or of the simulator.

use std::alloc::{self, Layout};
use std::borrow::Cow;
use std::cell::Cell;
use std::ffi::CStr;
use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

use super::wire::Ask;

/// The program is held up meanwhile, so a function that waits for the program would never return.
const PATIENCE: Duration = Duration::from_secs(30);

thread_local!(static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) });

unsafe extern "C" {
    safe fn _exit(code: i32) -> !;
}

/// Whether this thread runs one of the program's functions for the driver.
pub fn is_in_callback() -> bool {
    IS_IN_CALLBACK.get()
}

/// # Safety
/// The addresses must come from the program, or from `Ask::Allocate`, with their lengths.
pub unsafe fn answer<'a>(ask: Ask, [first, second]: [u64; 2], bytes: &[u8]) -> Cow<'a, [u8]> {
    let address = first as *mut u8;
    let layout = |len| Layout::from_size_align(len as usize, 4096).ok().filter(|_| len > 0);
    let word = |word: u64| word.to_ne_bytes().to_vec().into();
    // SAFETY: as this function requires.
    unsafe {
        match ask {
            Ask::Read if second > 0 => {
                return std::slice::from_raw_parts(address, second as usize).into();
            }
            Ask::Text => return CStr::from_ptr(address.cast()).to_bytes().into(),
            Ask::IsReadable => return word(is_readable(first).into()),
            Ask::Allocate => {
                return word(layout(first).map_or(0, |layout| alloc::alloc_zeroed(layout) as u64));
            }
            Ask::Call => return call(first, second).map_or(Cow::default(), word),
            Ask::Write => address.copy_from(bytes.as_ptr(), bytes.len()),
            Ask::Release => layout(second).into_iter().for_each(|it| alloc::dealloc(address, it)),
            Ask::Print => {
                let mut stdout = std::io::stdout().lock();
                let _ = stdout.write_all(bytes).and_then(|()| stdout.flush());
            }
            Ask::Stop => _exit(first as i32),
            Ask::Read | Ask::Return => {}
        }
    }
    Cow::default()
}

/// It runs on a thread of its own, as with a GPU's driver.
///
/// # Safety
/// `function` must take one argument, of a word or less.
unsafe fn call(function: u64, argument: u64) -> Option<u64> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        IS_IN_CALLBACK.set(true);
        // SAFETY: as this function requires. If it returns nothing, nobody looks at the result.
        let function: extern "C" fn(u64) -> u64 = unsafe { std::mem::transmute(function) };
        sender.send(function(argument))
    });
    receiver.recv_timeout(PATIENCE).ok()
}

#[cfg(unix)]
fn is_readable(address: u64) -> bool {
    use std::os::fd::AsRawFd;

    unsafe extern "C" {
        fn write(descriptor: i32, bytes: *const std::ffi::c_void, len: usize) -> isize;
    }
    // With no way to ask, trust the caller, as a GPU's driver does.
    let Ok((_reader, writer)) = std::io::pipe() else { return address >= 4096 };
    // SAFETY: the system checks the address, and fails the write if it is bad.
    unsafe { write(writer.as_raw_fd(), address as *const _, 1) == 1 }
}

#[cfg(windows)]
fn is_readable(address: u64) -> bool {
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

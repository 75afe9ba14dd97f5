//! A panic becomes a failed CUDA `assert`, which names the file, the line and the thread.
//!
//! Mostly it is the simulator that comes here: `compile_rust` gives a GPU a shorter way.

use core::ffi::c_char;
use core::fmt::{self, Write};
use core::panic::PanicInfo;

unsafe extern "C" {
    fn __assertfail(
        message: *const u8,
        file: *const c_char,
        line: u32,
        function: *const c_char,
        character_bytes: usize,
    );
}

/// The start of a message, and a zero to end it.
struct Message {
    bytes: [u8; 200],
    len: usize,
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            if let Some([place, end, ..]) = self.bytes.get_mut(self.len..) {
                (*place, *end) = (byte, 0);
                self.len += 1;
            }
        }
        Ok(())
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let mut message = Message { bytes: [0; _], len: 0 };
    let _ = write!(message, "{}", info.message());
    let (file, line) = match info.location() {
        Some(place) => (place.file_as_c_str(), place.line()),
        None => (c"", 0),
    };
    // SAFETY: each text ends with a zero, and the driver ends the thread in the first call.
    unsafe {
        __assertfail(message.bytes.as_ptr(), file.as_ptr(), line, c"panic".as_ptr(), 1);
        core::arch::asm!("trap;", options(noreturn, nomem, nostack))
    }
}

/// `core` compares slices with this, and a GPU has no C library.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    for i in 0..len {
        // SAFETY: the caller passes `len` bytes of each.
        let difference = unsafe { i32::from(*left.add(i)) - i32::from(*right.add(i)) };
        if difference != 0 {
            return difference;
        }
    }
    0
}

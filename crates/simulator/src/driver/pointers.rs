//! The pointers that a caller hands to the driver.
//!
//! These types have no constructor: a value arrives only as the argument of an `unsafe extern "C"`
//! function, whose caller promises what CUDA's documentation asks of that argument.

use std::ffi::{CStr, c_char};

use super::{Code, Status};

/// Where a result goes.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn set(self, value: T) -> Status {
        if self.0.is_null() {
            return Err(Code::INVALID_VALUE);
        }
        // SAFETY: the caller passed a pointer to a `T` that it may write.
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }
}

/// A string that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl Text {
    pub fn read(&self) -> Status<std::borrow::Cow<'_, str>> {
        if self.0.is_null() {
            return Err(Code::INVALID_VALUE);
        }
        // SAFETY: the caller passed a C string that outlives the call.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_string_lossy())
    }
}

/// Host memory, whose length another argument gives.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Host(*mut u8);

// SAFETY: a graph keeps such a pointer, and CUDA lets any thread launch the graph.
unsafe impl Send for Host {}
// SAFETY: as above; the device's lock is held for every use.
unsafe impl Sync for Host {}

impl Host {
    pub fn address(self) -> u64 {
        self.0 as u64
    }

    /// # Safety
    /// `len` must be the length that came with the pointer, and the pointer not null.
    pub unsafe fn bytes<'a>(self, len: usize) -> &'a [u8] {
        // SAFETY: as this function requires.
        unsafe { std::slice::from_raw_parts(self.0, len) }
    }

    /// # Safety
    /// The caller must have passed room for `bytes`.
    pub unsafe fn write(self, bytes: &[u8]) {
        // SAFETY: as this function requires.
        unsafe { self.0.copy_from(bytes.as_ptr(), bytes.len()) }
    }

    /// # Safety
    /// This must be an array of more than `index` pointers.
    pub unsafe fn pointer(self, index: usize) -> Self {
        // SAFETY: as this function requires.
        unsafe { self.0.cast::<Self>().add(index).read() }
    }
}

//! The pointers that a program hands to the driver.
//!
//! A value arrives only as the argument of a call, whose caller promises what CUDA's documentation
//! asks of that argument.

use std::borrow::Cow;

use super::process::{as_word, ask};
use super::wire::Ask;
use super::{Code, Status};

/// An argument, as it comes from another process.
pub trait FromWord {
    /// # Safety
    /// The word must be an argument of this type.
    unsafe fn from_word(word: u64) -> Self;
}

macro_rules! from_word {
    ($($type:ty: $word:ident => $value:expr),*) => {
        $(impl FromWord for $type {
            unsafe fn from_word($word: u64) -> Self { $value }
        })*
    };
}
from_word!(u8: word => word as u8, u32: word => word as u32, i32: word => word as i32);
from_word!(u64: word => word, usize: word => word as usize);
from_word!(Host: word => Self(word), Text: word => Self(word));

impl<T> FromWord for Out<T> {
    unsafe fn from_word(word: u64) -> Self {
        Self(word as *mut T)
    }
}

/// Where a result goes. `T` is a number, or an array of them.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn set(self, value: T) -> Status {
        if self.0.is_null() {
            return Err(Code::INVALID_VALUE);
        }
        // SAFETY: a number has no padding, and the caller passed a pointer to one that it may write.
        unsafe {
            let bytes = std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>());
            Host(self.0 as u64).write(bytes);
        }
        Ok(())
    }
}

/// A string that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(u64);

impl Text {
    pub fn read(&self) -> Status<String> {
        if self.0 == 0 {
            return Err(Code::INVALID_VALUE);
        }
        // SAFETY: the caller passed a C string that outlives the call.
        Ok(String::from_utf8_lossy(&unsafe { ask(Ask::Text, [self.0, 0], &[]) }).into())
    }
}

/// Host memory, whose length another argument gives.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Host(u64);

impl Host {
    pub fn address(self) -> u64 {
        self.0
    }

    pub fn offset(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes as u64))
    }

    /// # Safety
    /// `len` must be the length that came with the pointer, and the pointer not null.
    pub unsafe fn bytes<'a>(self, len: usize) -> Cow<'a, [u8]> {
        // SAFETY: as this function requires.
        unsafe { ask(Ask::Read, [self.0, len as u64], &[]) }
    }

    /// # Safety
    /// The caller must have passed room for `bytes`.
    pub unsafe fn write(self, bytes: &[u8]) {
        // SAFETY: as this function requires.
        unsafe { ask(Ask::Write, [self.0, 0], bytes) };
    }

    /// # Safety
    /// This must be an array of more than `index` words, and that one must be a `T`.
    pub unsafe fn element<T: FromWord>(self, index: usize) -> T {
        // SAFETY: as this function requires.
        unsafe { T::from_word(as_word(&self.offset(8 * index).bytes(8)).unwrap_or_default()) }
    }
}

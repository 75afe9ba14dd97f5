//! The library that stands in for NVIDIA's driver. It only forwards each call through a table.
//!
//! `build.rs` compiles this file on its own, so it can use no crate.

#![allow(non_snake_case, clippy::missing_safety_doc)]

use std::ffi::c_char;
use std::sync::OnceLock;

type Out<T> = *mut T;
type Host = *mut u8;
type Text = *const c_char;

const NOT_INITIALIZED: u32 = 3;

static TABLE: OnceLock<&Table> = OnceLock::new();

/// The first table stays. In a notebook each cell has a copy of the simulator, and only the first
/// copy knows the buffers.
#[unsafe(no_mangle)]
pub extern "C" fn firstKernelRegister(table: &'static Table) {
    TABLE.get_or_init(|| table);
}

macro_rules! driver_calls {
    ($($symbol:ident => $needs:ident $method:ident($($name:ident: $type:ty),*) $(as $call:ident)?;)*) => {
        #[repr(C)]
        pub struct Table {
            not_simulated: unsafe extern "C" fn(Text) -> u32,
            $($symbol: unsafe extern "C" fn($($type),*) -> u32,)*
        }

        $(#[unsafe(no_mangle)]
        pub unsafe extern "C" fn $symbol($($name: $type),*) -> u32 {
            // SAFETY: the caller's promises are passed on unchanged.
            TABLE.get().map_or(NOT_INITIALIZED, |table| unsafe { (table.$symbol)($($name),*) })
        })*
    };
}

macro_rules! not_simulated {
    ($($symbol:ident)*) => {
        $(#[unsafe(no_mangle)]
        pub extern "C" fn $symbol() -> u32 {
            refuse(concat!(stringify!($symbol), "\0"))
        })*
    };
}

fn refuse(symbol: &'static str) -> u32 {
    // SAFETY: `symbol` ends in a NUL.
    TABLE
        .get()
        .map_or(NOT_INITIALIZED, |table| unsafe { (table.not_simulated)(symbol.as_ptr().cast()) })
}

include!("calls.rs");
include!("not_simulated.rs");

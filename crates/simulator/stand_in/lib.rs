//! The library that stands in for NVIDIA's driver and NVRTC. It only forwards each call: through
//! a table if the simulator is in this process, and otherwise to another process.
//!
//! `build.rs` compiles this file on its own, so it can use no crate.

#![allow(non_snake_case, clippy::missing_safety_doc)]

mod remote;
// The simulator has these two as well.
#[path = "../src/driver/serve.rs"]
mod serve;
#[path = "../src/driver/wire.rs"]
mod wire;

use std::ffi::c_char;
use std::sync::OnceLock;

type Out<T> = *mut T;
type Host = *mut u8;
type Text = *const c_char;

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
            $($symbol: unsafe extern "C" fn($($type),*) -> u32,)*
        }

        $(#[unsafe(no_mangle)]
        pub unsafe extern "C" fn $symbol($($name: $type),*) -> u32 {
            // SAFETY: the caller's promises are passed on unchanged.
            unsafe {
                match TABLE.get() {
                    Some(table) => (table.$symbol)($($name),*),
                    None => remote::call(stringify!($symbol), &[$($name as u64),*]),
                }
            }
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
    unsafe { firstKernelNotSimulated(symbol.as_ptr().cast()) }
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetErrorString(code: u32) -> Text {
    match code {
        0 => c"NVRTC_SUCCESS",
        6 => c"NVRTC_ERROR_COMPILATION",
        _ => c"NVRTC_ERROR_INVALID_INPUT",
    }
    .as_ptr()
}

include!("calls.rs");
include!("not_simulated.rs");

//! The C functions behind the stand-in library, and what each call checks first.

#![allow(non_snake_case, reason = "the functions have the driver's names")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::fault::Fault;
use super::journal::{self, Call, Journal};
use super::pointers::{FromWord, Host, Out, Text};
use super::{Code, Device, Status, host_function, refuse};
use crate::Profile;

static DEVICE: LazyLock<Mutex<Device>> = LazyLock::new(Mutex::default);

#[derive(PartialEq, PartialOrd)]
enum Needs {
    Nothing,
    Init,
    /// A current context that has not faulted.
    Context,
}

pub fn device() -> MutexGuard<'static, Device> {
    DEVICE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What has happened since this was last called. The first call starts the journal.
#[doc(hidden)]
pub fn take_journal() -> Journal {
    let is_idle = device().streams.is_idle();
    Journal { is_idle, ..journal::take() }
}

/// Runs `work`, and returns the profiles of the kernels that ran meanwhile. It must wait for them.
#[doc(hidden)]
pub fn profiles_during<T>(work: impl FnOnce() -> T) -> (T, Vec<Profile>) {
    device().profiles.collected = Some(Vec::new());
    let result = work();
    (result, device().profiles.collected.take().unwrap_or_default())
}

/// Says which thread wrote an element, if the values have been downloaded from the simulator.
#[doc(hidden)]
pub fn writer_of<T>(values: &[T], index: usize) -> Option<String> {
    device().writers.describe(values, index)
}

fn enter(needs: Needs, call: &mut dyn FnMut(&mut Device) -> Status) -> u32 {
    guarded(needs, call).err().map_or(0, |code| code.0)
}

fn guarded(needs: Needs, call: &mut dyn FnMut(&mut Device) -> Status) -> Status {
    host_function::forbid_calls()?;
    let mut device = device();
    let checked_call = AssertUnwindSafe(|| {
        check(&device, needs)?;
        let status = call(&mut device);
        device.memory.write_back();
        device.update_watches();
        status
    });
    // A panic must not unwind into the caller through C.
    let status = catch_unwind(checked_call).unwrap_or_else(|_| {
        let reason = "the simulator has failed. This is not your kernel's fault";
        let code = refuse(Code::UNKNOWN, reason);
        device.fault = Some(Fault::new(code, super::process::origin()));
        Err(code)
    });
    if let Some(fault) = device.fault.as_mut().filter(|fault| status == Err(fault.code)) {
        fault.report();
    }
    status
}

fn check(device: &Device, needs: Needs) -> Status {
    match needs {
        Needs::Init | Needs::Context if !device.is_initialised => Err(Code::NOT_INITIALIZED),
        Needs::Context if !device.contexts.has_current() => Err(Code::INVALID_CONTEXT),
        Needs::Context => device.health(),
        _ => Ok(()),
    }
}

/// A program that ends without having been told of a finding must not seem to have succeeded.
pub extern "C" fn at_exit() {
    let Ok(mut device) = DEVICE.try_lock() else { return };
    let _ = catch_unwind(AssertUnwindSafe(|| device.finish_program()));
    if device.fault.as_ref().is_some_and(|fault| fault.is_unreported) {
        // SAFETY: a null pointer means every stream, and `_exit` may be called from an exit handler.
        unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::_exit(1);
        }
    }
}

macro_rules! driver_calls {
    ($($symbol:ident => $needs:ident $method:ident($($name:ident: $type:ty),*) $(as $call:ident)?;)*) => {
        #[repr(C)]
        pub struct Table {
            $($symbol: unsafe extern "C" fn($($type),*) -> u32,)*
        }

        pub static TABLE: Table = Table { $($symbol),* };

        $(unsafe extern "C" fn $symbol($($name: $type),*) -> u32 {
            $(journal::note(Call::$call);)?
            enter(Needs::$needs, &mut |device| device.$method($($name),*))
        })*

        /// # Safety
        /// The words must be the arguments that the function of this name takes.
        pub unsafe fn call_by_name(symbol: &str, words: &[u64]) -> u32 {
            match (symbol, words) {
                // SAFETY: as this function requires.
                $((stringify!($symbol), &[$($name),*]) => unsafe { $symbol($(FromWord::from_word($name)),*) },)*
                _ => Code::UNKNOWN.0,
            }
        }
    };
}

include!("../../stand_in/calls.rs");

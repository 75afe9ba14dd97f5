//! A function of the program's own, which a stream calls when it gets there.

use std::cell::Cell;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::pointers::Host;
use super::{Code, Status, not_simulated, refuse};

/// The program is held up meanwhile, so a function that waits for the program would never return.
const PATIENCE: Duration = Duration::from_secs(30);

thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });

#[derive(Clone, Copy)]
pub struct HostFunction {
    pub function: unsafe extern "C" fn(Host),
    pub data: Host,
}

impl HostFunction {
    /// It runs on a thread of its own, as with a GPU's driver.
    pub fn call(self) -> Status {
        let is_running = Arc::new((Mutex::new(true), Condvar::new()));
        let shared = is_running.clone();
        std::thread::spawn(move || {
            IS_INSIDE.set(true);
            // SAFETY: the program gave this function this pointer.
            unsafe { (self.function)(self.data) };
            let (flag, change) = &*shared;
            *flag.lock().unwrap() = false;
            change.notify_one();
        });
        let (flag, change) = &*is_running;
        let waited = change.wait_timeout_while(flag.lock().unwrap(), PATIENCE, |flag| *flag);
        if waited.unwrap().1.timed_out() {
            return Err(not_simulated(
                "a host function that takes over 30 seconds, or waits for the thread that queued it",
            ));
        }
        Ok(())
    }
}

pub fn forbid_calls() -> Status {
    if IS_INSIDE.get() {
        return Err(refuse(Code::NOT_PERMITTED, "a host function must not call CUDA"));
    }
    Ok(())
}

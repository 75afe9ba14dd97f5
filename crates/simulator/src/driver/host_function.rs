//! A function of the program's own, which the driver calls.

use super::process::{self, as_word, ask};
use super::wire::Ask;
use super::{Code, Status, not_simulated, refuse, serve};

#[derive(Clone, Copy)]
pub struct HostFunction {
    pub function: u64,
    pub argument: u64,
}

impl HostFunction {
    pub fn call(self) -> Status<u64> {
        // SAFETY: the program gave this function for such an argument.
        let result = unsafe { ask(Ask::Call, [self.function, self.argument], &[]) };
        as_word(&result).ok_or_else(|| {
            let code = not_simulated(
                "a host function that takes over 30 seconds, or waits for the thread that queued it",
            );
            // The function is still running, and the program would take it for cancelled.
            if process::is_remote() { process::stop(2) } else { code }
        })
    }
}

pub fn forbid_calls() -> Status {
    if serve::is_in_callback() {
        return Err(refuse(Code::NOT_PERMITTED, "a host function must not call CUDA"));
    }
    Ok(())
}

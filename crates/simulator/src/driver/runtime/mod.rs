//! The host's mistakes in a whole CUDA C++ program, by file and line.
//!
//! `crates/clang/runtime` builds CUDA's runtime API on the driver's calls, and on a few more, which
//! are here. Each call says which line makes it, and whether that line reads the result.

mod causes;
mod copies;
mod errors;
mod lines;
mod modules;
mod waits;
mod warm_up;
mod watch;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use errors::{refuse, refuse_launch, refuse_memory, refuse_untimed_event};
pub use lines::Line;

use super::{Device, Status};

static IS_ON: AtomicBool = AtomicBool::new(false);

/// Whether the program is in CUDA C++.
pub fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

#[derive(Default)]
pub struct Runtime {
    /// By the address of their description in the program.
    lines: HashMap<u64, Arc<Line>>,
    buffers: causes::Lives,
    errors: errors::Errors,
    variables: Vec<modules::Variable>,
    waits: waits::Waits,
    watches: watch::Watches,
}

impl Device {
    pub fn start_runtime(&mut self, watches: u64) -> Status {
        self.runtime.watches.table = watches;
        // Each host thread calls this.
        if !self.is_initialised {
            self.init(0).unwrap_or_else(|_| super::process::stop(2));
        }
        IS_ON.store(true, Ordering::Relaxed);
        Ok(())
    }

    pub(super) fn finish_runtime(&mut self) {
        if is_on() {
            let _ = self.run_all();
            self.runtime.tell_unread_error();
            self.check_output_at_exit();
        }
    }
}

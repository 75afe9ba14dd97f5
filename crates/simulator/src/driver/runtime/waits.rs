//! What the host does without waiting for a kernel: it reads a clock, or it ends.

use super::errors::mistake;
use super::{Runtime, is_on};
use crate::driver::process::{self, Origin, origin};
use crate::driver::{Device, Status};
use crate::{Finding, card};

#[derive(Default)]
pub struct Waits {
    /// What kernels have printed since the last wait, and the first of their launches.
    output: Vec<u8>,
    printer: Origin,
    /// Its stream, its position there, and its line.
    last_launch: Option<(usize, u64, Origin)>,
}

impl Runtime {
    pub fn note_launch(&mut self, stream: usize, position: u64) {
        self.waits.last_launch = Some((stream, position, origin()));
    }

    /// As on a GPU, a C++ program sees its kernels' output only when it waits.
    pub fn add_output(&mut self, printed: &[u8], launcher: &Origin) {
        if self.waits.output.is_empty() {
            self.waits.printer = launcher.clone();
        }
        self.waits.output.extend(printed);
        if !is_on() || self.waits.output.len() > card::PRINTF_BYTES {
            self.print_output();
        }
    }

    pub fn has_output(&self) -> bool {
        !self.waits.output.is_empty()
    }

    pub fn print_output(&mut self) {
        process::print(&std::mem::take(&mut self.waits.output));
    }
}

impl Device {
    pub fn read_clock(&mut self) -> Status {
        let Some((stream, position, launcher)) = self.runtime.waits.last_launch.clone() else {
            return Ok(());
        };
        self.explain_times();
        let origin = origin();
        if let Some(line) = &origin.line
            && self.fault.is_none()
            && !self.streams.has_seen(stream, position)
        {
            let key = format!("clock {}", line.key());
            if !self.said.contains(&key) {
                let help = "call `cudaDeviceSynchronize()` before you read the clock";
                let mut finding = mistake("the clock is read while a kernel may be running", help);
                finding.add_line(&origin, "the clock is read here");
                finding.add_line(&launcher, "this launch returns at once");
                let note = "a time that ends here leaves the kernel out. One that starts here includes the kernel's time, if a copy or a wait follows";
                finding.notes.push(note.into());
                self.tell_once(key, format_args!("{}\n", Finding { is_warning: true, ..finding }));
            }
        }
        Ok(())
    }

    pub(super) fn check_output_at_exit(&mut self) {
        if self.runtime.waits.output.is_empty() || self.fault.is_some() {
            return self.runtime.print_output();
        }
        self.runtime.waits.output.clear();
        let help = "call `cudaDeviceSynchronize()` before the program ends";
        let mut finding = mistake("the program ends with no wait for a kernel's output", help);
        finding.add_line(&origin(), "the program ends here");
        finding.add_line(&self.runtime.waits.printer, "this kernel prints");
        finding.notes.push(
            "a kernel's `printf` is shown when the host waits, so a GPU may print nothing".into(),
        );
        self.runtime.tell(&finding);
    }
}

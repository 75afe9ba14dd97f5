//! A call that fails. It is a finding only if the program never reads the error.

use std::sync::{Mutex, PoisonError};

use first_kernel_words::commas;

use super::{Runtime, is_on};
use crate::driver::pointers::Text;
use crate::driver::process::{self, Origin, origin};
use crate::driver::verdict::{Verdict, keep_note};
use crate::driver::{Code, Device, Status, tell};
use crate::{Error, Finding, FindingKind, Kernel, Launch, card, names};

/// No card has more memory.
const LARGEST_CARD: usize = 288 << 30;
/// After a fault, a loop that waits for a kernel's result would never end.
const MOST_CALLS_AFTER_A_FAULT: u32 = 1000;
const MOST_NOTES: usize = 3;

/// Why the current call fails.
static REFUSAL: Mutex<Option<Finding>> = Mutex::new(None);

#[derive(Default)]
pub struct Errors {
    unread: Vec<Finding>,
    /// The kind and the place of each finding so far.
    told: Vec<(FindingKind, String)>,
    notes: usize,
    /// The program has read that the simulator has no room.
    has_met_a_limit: bool,
    calls_after_a_fault: u32,
    /// A launch or a copy has not happened, and that explains whatever is uninitialised.
    pub has_failed: bool,
    /// The first of those has been reported, and the other findings may follow from it.
    is_cause_told: bool,
}

fn take_refusal() -> Option<Finding> {
    REFUSAL.lock().unwrap_or_else(PoisonError::into_inner).take()
}

/// Keeps the finding until it is known whether the program reads the error.
pub fn hold(code: Code, finding: Finding) -> Code {
    *REFUSAL.lock().unwrap_or_else(PoisonError::into_inner) = Some(finding);
    code
}

pub fn mistake(title: impl Into<String>, help: impl Into<String>) -> Finding {
    Finding::new(FindingKind::HostCall, title.into(), help)
}

pub fn refuse(code: Code, reason: &str) -> Code {
    let (title, help) = reason.split_once("\nhelp: ").unwrap_or((reason, ""));
    hold(code, mistake(title, help))
}

pub fn refuse_launch(launch: &Launch, kernel: &Kernel, reason: &str) -> Code {
    let is_too_much_shared = Launch { shared_bytes: 0, ..*launch }.check(kernel).is_ok();
    let help = if is_too_much_shared {
        "ask for less, in the third number of `<<< >>>`"
    } else if launch.block[1] > 1 && launch.block_threads() > card::THREADS_PER_BLOCK {
        "a block's threads are the product of its sizes. Use a smaller block, such as 16 by 16, and more blocks"
    } else if launch.blocks() == 0 {
        "round the number of blocks up: `(n + threads - 1) / threads`"
    } else {
        "the first number in `<<< >>>` is the blocks, and the second is the threads of one block"
    };
    let name = names::short_name(&kernel.name);
    let mut finding = mistake(format!("the launch of kernel `{name}` is refused"), help);
    finding.notes.push(reason.into());
    hold(Code::INVALID_VALUE, finding)
}

pub fn refuse_memory(bytes: usize) -> Code {
    let finding = if bytes <= LARGEST_CARD {
        let title = Error::OutOfMemory { bytes }.to_string();
        let help =
            format!("make the problem smaller, so that it needs under {} GiB", card::MEMORY >> 30);
        Finding::new(FindingKind::NotSimulated, title, help)
    } else {
        let help = "check the size. An `int` that overflows can go below zero, which is huge as a `size_t`";
        mistake(format!("no card has room for {} bytes", commas(bytes)), help)
    };
    hold(Code::OUT_OF_MEMORY, finding)
}

pub fn refuse_untimed_event(creator: &Origin) -> Code {
    let help = "make both events with `cudaEventCreate`";
    let mut finding = mistake("the time is asked of an event that keeps no time", help);
    finding.add_line(creator, "it is made here, with `cudaEventDisableTiming`");
    hold(Code::INVALID_HANDLE, finding)
}

impl Runtime {
    /// Prints a finding, unless a call that failed earlier may be its cause.
    pub fn tell(&mut self, finding: &Finding) {
        self.tell_unread_error();
        if self.errors.has_met_a_limit && !finding.is_warning {
            // A GPU would have given the buffer, so the program may be right.
            Verdict::CannotTell.record();
            process::stop(2);
        }
        if is_on() {
            // A loop would repeat it.
            let place = finding.sites.first().map(|site| format!("{}:{:?}", site.file, site.line));
            let key = (finding.kind, String::from_iter(place));
            if self.errors.told.contains(&key) {
                return;
            }
            self.errors.told.push(key);
        }
        let is_uninitialised = finding.kind == FindingKind::UnwrittenRead;
        if !(self.errors.is_cause_told || self.errors.has_failed && is_uninitialised) {
            tell_finding(finding);
        }
    }

    /// A large launch on buffers that were refused would only take long to fail.
    pub fn stop_if_out_of_memory(&mut self) {
        if self.errors.unread.iter().any(|finding| finding.kind == FindingKind::NotSimulated) {
            self.tell_unread_error();
            process::stop(2);
        }
    }

    /// The host's code cannot go on.
    pub(super) fn stop(&mut self, finding: &Finding) -> ! {
        self.tell(finding);
        process::stop(1)
    }

    pub(super) fn tell_unread_error(&mut self) {
        for mut finding in std::mem::take(&mut self.errors.unread) {
            if !self.errors.is_cause_told {
                finding.notes.push(
                    "the program never reads this error, so on a GPU it goes on in silence".into(),
                );
                tell_finding(&finding);
                self.errors.is_cause_told = !finding.is_warning;
            }
        }
    }

    pub(super) fn tell_refusal(&mut self) -> Option<Verdict> {
        let finding = take_refusal()?;
        tell_finding(&finding);
        Some(Verdict::of(&finding))
    }

    fn note_read(&mut self, finding: &Finding) {
        if Verdict::of(finding) == Verdict::CannotTell {
            Verdict::Limit.record();
            self.errors.has_met_a_limit = true;
        }
        self.errors.notes += 1;
        if self.errors.notes <= MOST_NOTES {
            keep_note(&finding.as_note());
        }
    }
}

fn tell_finding(finding: &Finding) {
    tell(format_args!("{finding}\n"));
    if !finding.is_warning {
        Verdict::of(finding).record();
    }
}

impl Device {
    /// The call before this one has returned the error of this name.
    pub fn note_failure(&mut self, name: Text) -> Status {
        let (name, refusal, origin) = (name.read()?, take_refusal(), origin());
        let errors = &mut self.runtime.errors;
        if self.fault.is_some() {
            errors.calls_after_a_fault += 1;
            if errors.calls_after_a_fault == MOST_CALLS_AFTER_A_FAULT {
                tell(
                    "note: after a kernel's fault every call fails, so the program is stopped here",
                );
                process::stop(1);
            }
            return Ok(());
        }
        // These two have been reported already.
        if refusal.is_none()
            && ["cudaErrorNotSupported", "cudaErrorLaunchFailure"].contains(&&*name)
        {
            return Ok(());
        }
        let unexplained = || Finding { is_warning: true, ..mistake("a call fails", "") };
        let mut finding = refusal.unwrap_or_else(unexplained);
        errors.has_failed |= !finding.is_warning;
        if finding.add_line(&origin, &format!("this fails with `{name}`")) {
            finding.sites.rotate_right(1);
        }
        if origin.line.is_some_and(|line| line.reads_result) {
            self.runtime.note_read(&finding);
        } else if errors.unread.len() < MOST_NOTES
            || !finding.is_warning && errors.unread.iter().all(|one| one.is_warning)
        {
            errors.unread.push(finding);
        }
        Ok(())
    }

    /// The host's code is about to be ended by the system.
    pub fn note_crash(&mut self) -> Status {
        let help = "look for an index past the end of a host array, or a device pointer that is given to a C function";
        let mut finding = mistake("the host uses memory that it does not have", help);
        finding.add_line(&origin(), "the program crashes here");
        self.runtime.stop(&finding)
    }

    /// The program has asked for the last error, and there is one.
    pub fn note_error_read(&mut self) -> Status {
        for finding in std::mem::take(&mut self.runtime.errors.unread) {
            self.runtime.note_read(&finding);
        }
        Ok(())
    }
}

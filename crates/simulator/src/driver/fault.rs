//! A fault outlives the call that found it: as on a GPU, every later call reports it.

use super::process::{Origin, origin};
use super::{Code, Device, Status, tell};

pub struct Fault {
    pub code: Code,
    /// The host thread that queued the work at fault.
    culprit: Origin,
    /// The other threads that have been told so.
    told: Vec<u64>,
    /// It was found as the program let go of the device, when no call could report it.
    pub is_unreported: bool,
}

impl Fault {
    pub fn new(code: Code, culprit: Origin) -> Self {
        Self { code, culprit, told: Vec::new(), is_unreported: false }
    }

    /// A call is about to return this fault. `cargo test` names each thread after its test.
    pub fn report(&mut self) {
        self.is_unreported = false;
        let current = origin();
        let names = current.thread_name.as_deref().zip(self.culprit.thread_name.as_deref());
        let Some((own, culprit)) = names else { return };
        let is_told = self.told.contains(&current.thread);
        if own != culprit && ![own, culprit].contains(&"main") && !is_told {
            self.told.push(current.thread);
            tell(format_args!(
                "note: `{own}` fails because of a mistake in `{culprit}`. As on a GPU, a fault \
                 makes the device unusable for the whole process. Fix that mistake first."
            ));
        }
    }
}

impl Device {
    pub(super) fn health(&self) -> Status {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(fault.code))
    }

    pub(super) fn finish_program(&mut self) {
        self.finish_runtime();
        self.finish_unwatched();
        self.memory.write_back();
        self.profiles.print();
    }

    /// Runs what is still queued, so that no finding is lost.
    pub(super) fn finish_unwatched(&mut self) {
        if self.fault.is_none()
            && let Err(code) = self.finish_all()
        {
            self.fault.get_or_insert_with(|| Fault::new(code, origin())).is_unreported = true;
        }
    }
}

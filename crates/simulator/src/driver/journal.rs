//! What a program asked of the driver, for judging exercises in host code.

use std::sync::{Mutex, PoisonError};

use crate::Finding;
use crate::checks::{Access, AccessKind, Observer, Region};

static JOURNAL: Mutex<Option<Journal>> = Mutex::new(None);

/// A driver call that an exercise's rules care about.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Upload,
    /// To ordinary memory.
    Download,
    PinnedDownload,
    CopyOnDevice,
    Fill,
    Launch,
    /// For a stream or the whole device.
    Wait,
    WaitForEvent,
    RecordEvent,
    Pin,
    LoadModule,
}

#[doc(hidden)]
#[derive(Default)]
pub struct Journal {
    pub calls: Vec<Call>,
    /// By kernels, to global memory.
    pub bytes_stored: usize,
    /// Whether the host has waited for every launch and copy, on every stream.
    pub is_idle: bool,
    /// The first warning of each title.
    pub warnings: Vec<Finding>,
}

/// Starts a new journal, and returns the last one.
pub fn take() -> Journal {
    let mut kept = JOURNAL.lock().unwrap_or_else(PoisonError::into_inner);
    kept.replace(Journal::default()).unwrap_or_default()
}

pub fn note(call: Call) {
    write(|journal| journal.calls.push(call));
}

pub fn note_warning(warning: Finding) {
    write(|journal| {
        if journal.warnings.iter().all(|earlier| earlier.title != warning.title) {
            journal.warnings.push(warning);
        }
    });
}

pub fn is_kept() -> bool {
    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner).is_some()
}

fn write(change: impl FnOnce(&mut Journal)) {
    if let Some(journal) = JOURNAL.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
        change(journal);
    }
}

/// Counts a launch's stores, and passes each access on.
pub struct StoreCounter<'a>(pub Option<&'a mut dyn Observer>);

impl Observer for StoreCounter<'_> {
    fn access(&mut self, access: &Access) {
        if access.kind != AccessKind::Read && matches!(access.region, Region::Global(_)) {
            let bytes = access.valid.count_ones() as usize * access.width;
            write(|journal| journal.bytes_stored += bytes);
        }
        if let Some(next) = &mut self.0 {
            next.access(access);
        }
    }
}

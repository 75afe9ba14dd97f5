//! Asks the system whether host memory can be read, where reading it might crash.

use std::collections::HashSet;

use super::process;

/// No system has smaller pages.
const PAGE_BYTES: u64 = 4096;

/// The pages found readable so far. Good for one driver call: the program may unmap them later.
#[derive(Default)]
pub struct ReadablePages(HashSet<u64>);

impl ReadablePages {
    pub fn hold(&mut self, address: u64, len: usize) -> bool {
        let Some(end) = address.checked_add(len as u64) else { return false };
        (address / PAGE_BYTES..end.div_ceil(PAGE_BYTES)).all(|page| {
            self.0.contains(&page)
                || process::is_readable(address.max(page * PAGE_BYTES)) && self.0.insert(page)
        })
    }
}

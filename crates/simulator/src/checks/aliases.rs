//! Two `extern __shared__` arrays are one. This finds a value that is lost because of it.

use std::collections::HashMap;

use super::{Access, AccessKind, Log, Problem, Region, Touch};
use crate::lanes;

/// For each byte of a block's array, the names through which it was written, and the last write.
#[derive(Default)]
pub struct Aliases(HashMap<u64, Writes>);

struct Writes {
    names: u64,
    last_name: u64,
    last: Touch,
}

impl Aliases {
    pub fn access(&mut self, access: &Access, log: &mut Log) {
        let (Region::Shared(0), Some(name)) = (access.region, access.address.alias()) else {
            return;
        };
        for lane in lanes::each(access.valid) {
            let touch = access.touch(lane);
            for byte in access.offsets[lane]..access.offsets[lane] + access.width as u64 {
                let writes = self.0.get(&byte);
                let names = writes.map_or(0, |writes| writes.names);
                // Reading through one name what was only written through another is deliberate.
                let is_lost = |writes: &&Writes| writes.last_name != name && names >> name & 1 != 0;
                if access.kind == AccessKind::Write {
                    self.0.insert(
                        byte,
                        Writes { names: names | 1 << name, last_name: name, last: touch },
                    );
                } else if let Some(writes) = writes.filter(is_lost) {
                    log.add(Problem::Overwritten, touch, Some(writes.last), 1 << lane);
                }
            }
        }
    }
}

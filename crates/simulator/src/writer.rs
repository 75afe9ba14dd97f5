//! Which thread wrote an element last.

use crate::checks::{Access, AccessKind, Observer, Region, Touch};
use crate::lanes;

pub struct LastWriter {
    pub base: u64,
    pub offset: u64,
    pub found: Option<Touch>,
    pub writes: u64,
}

impl Observer for LastWriter {
    fn access(&mut self, access: &Access) {
        if access.kind == AccessKind::Read || access.region != Region::Global(self.base) {
            return;
        }
        for lane in lanes::each(access.valid) {
            if self.offset.wrapping_sub(access.offsets[lane]) < access.width as u64 {
                self.found = Some(access.touch(lane));
                self.writes += 1;
            }
        }
    }
}

//! Accesses that stay inside a buffer, but leave the view of it that the launch was given.

use std::ops::Range;

use super::{Access, AccessKind, Log, Problem, Region, Touch};
use crate::lanes;
use crate::lineage::Lineage;

pub struct View {
    pub argument: usize,
    /// The buffer, and the view's bytes within it.
    pub base: u64,
    pub bytes: Range<usize>,
}

pub fn check(views: &[View], access: &Access, log: &mut Log) {
    let of_buffer = || views.iter().filter(|view| access.region == Region::Global(view.base));
    let is_source = |view: &&View| access.address.has(Lineage::of_argument(view.argument));
    // A pointer that was loaded from memory may be meant for any part of the buffer.
    let Some(view) = of_buffer().find(is_source) else { return };
    let strays = lanes::filter(access.valid, |lane| {
        let start = access.offsets[lane] as usize;
        let holds =
            |view: &View| view.bytes.start <= start && start + access.width <= view.bytes.end;
        !of_buffer().filter(is_source).any(holds)
    });
    if strays == 0 {
        return;
    }
    let touch = access.touch(lanes::first(strays));
    let touch = Touch {
        region: Region::View(view.argument),
        offset: touch.offset - view.bytes.start as i64,
        len: view.bytes.len(),
        ..touch
    };
    let is_read = access.kind == AccessKind::Read;
    let problem = if is_read { Problem::ReadOutsideView } else { Problem::WriteOutsideView };
    log.add(problem, touch, None, strays);
}

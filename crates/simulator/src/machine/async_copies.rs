//! Asynchronous copies to shared memory. Each is made at once, and counts as undefined until its wait.

use super::spaces::{Spaces, Storage};
use crate::checks::{Access, Cause, Origin, Region, Taint};
use crate::lanes;

/// A warp's unfinished copies, an element at a time.
#[derive(Default)]
pub struct AsyncCopies(Vec<Unfinished>);

struct Unfinished {
    lane: usize,
    array: usize,
    offset: usize,
    width: usize,
    /// The commits that its thread has made since.
    commits: u32,
    /// The mark on the value that was copied.
    taint: Option<Taint>,
}

impl AsyncCopies {
    #[cold]
    pub fn start(&mut self, storage: &mut Storage, store: &Access) {
        let (Region::Shared(array), Some(stains)) = (store.region, &mut storage.stains) else {
            return;
        };
        for lane in lanes::each(store.valid) {
            let (start, width) = (store.offsets[lane] as usize, store.element);
            let unfinished = Taint::whole(Origin::new(Cause::UnfinishedCopy, store.touch(lane)));
            for offset in (start..start + store.width).step_by(width) {
                let taint = stains
                    .get(offset, width)
                    .filter(|taint| taint.origin.cause != Cause::UnfinishedCopy);
                self.0.push(Unfinished { lane, array, offset, width, commits: 0, taint });
                stains.add(offset, width, unfinished);
            }
        }
    }

    #[cold]
    pub fn commit(&mut self, lanes: u32) {
        for copy in &mut self.0 {
            copy.commits += lanes >> copy.lane & 1;
        }
    }

    #[cold]
    pub fn wait(&mut self, lanes: u32, groups_left: u32, spaces: &mut Spaces) {
        let is_due =
            |copy: &mut Unfinished| lanes >> copy.lane & 1 != 0 && copy.commits > groups_left;
        for Unfinished { array, offset, width, taint, .. } in self.0.extract_if(.., is_due) {
            let Some(stains) = spaces.shared_stains(array) else { continue };
            stains.remove(offset, width);
            if let Some(taint) = taint {
                stains.add(offset, width, taint);
            }
        }
    }
}

//! What one warp's load or store costs. These rules are held to a GPU's counters by a test.

use first_kernel_profile::{SECTOR_BYTES, Spacing};

use crate::checks::{Access, AccessKind};
use crate::lanes;

const BANKS: usize = 32;
const WORD_BYTES: usize = 4;

/// A set of at most 32 numbers.
#[derive(Default)]
struct Distinct {
    values: [u64; 32],
    len: usize,
    largest: u64,
}

impl Distinct {
    /// Returns whether the value is new.
    fn insert(&mut self, value: u64) -> bool {
        // Addresses mostly rise, which needs no search.
        let is_new = value > self.largest || !self.values[..self.len].contains(&value);
        if is_new {
            self.values[self.len] = value;
            self.len += 1;
            self.largest = self.largest.max(value);
        }
        is_new
    }
}

/// The sectors that it touches, and the fewest that could hold its bytes.
pub fn sectors(access: &Access) -> (u64, u64) {
    let (mut offsets, mut sectors) = (Distinct::default(), Distinct::default());
    for lane in lanes::each(access.valid) {
        if offsets.insert(access.offsets[lane]) {
            sectors.insert(access.offsets[lane] / SECTOR_BYTES);
        }
    }
    let bytes = (offsets.len * access.width) as u64;
    // Only a vector of four `double`s is wider than the 16 bytes that a lane moves at once.
    (sectors.len as u64, bytes.div_ceil(SECTOR_BYTES).min(sectors.len as u64))
}

/// The passes through shared memory that it needs beyond the fewest for its width.
///
/// A pass serves 128 bytes, so 8-byte accesses go half a warp at a time, and 16-byte ones a quarter.
pub fn conflicts(access: &Access) -> u64 {
    let words = access.width.div_ceil(WORD_BYTES);
    let mut group = 32 / words;
    if words > 1 && access.kind == AccessKind::Read && (pairs_up(access, 1) || pairs_up(access, 2))
    {
        group *= 2;
    }
    let mut extra_passes = 0;
    for first in (0..32).step_by(group) {
        let members = access.valid & (lanes::ALL >> (32 - group)) << first;
        let mut seen = Distinct::default();
        let mut queues = [0; BANKS];
        let mut longest: u64 = 1;
        // A wide access is aligned, so its other words queue just as its first does.
        for lane in lanes::each(members) {
            let word = access.offsets[lane] / WORD_BYTES as u64;
            if seen.insert(word) {
                let queue = &mut queues[word as usize % BANKS];
                *queue += 1;
                longest = longest.max(*queue);
            }
        }
        extra_passes += longest - 1;
    }
    extra_passes
}

/// Whether each lane wants the same as its partner, or has none. Two such lanes count as one.
fn pairs_up(access: &Access, distance: usize) -> bool {
    lanes::each(access.valid).all(|lane| {
        let partner = lane ^ distance;
        access.valid >> partner & 1 == 0 || access.offsets[partner] == access.offsets[lane]
    })
}

/// The distance between neighbouring lanes, if most of those that differ agree on it.
pub fn spacing(access: &Access) -> Spacing {
    let mut distances = [0; 32];
    let mut len = 0;
    // Across a lane that sits out, as at the edge of a tile, the distance says nothing of the index.
    for lane in lanes::each(access.valid & access.valid << 1) {
        distances[len] = access.offsets[lane].abs_diff(access.offsets[lane - 1]);
        len += usize::from(distances[len] != 0);
    }
    let distances = &distances[..len];
    if len < 3 {
        return Spacing::Unseen;
    }
    for &candidate in &distances[..3] {
        let agreeing = distances.iter().filter(|&&distance| distance == candidate).count();
        if 3 * agreeing >= 2 * len {
            // Runs of neighbours, as in a narrow block's rows, have no one distance to blame.
            let is_run = candidate == access.width as u64;
            return if is_run { Spacing::Unseen } else { Spacing::Even(candidate) };
        }
    }
    Spacing::Scattered
}

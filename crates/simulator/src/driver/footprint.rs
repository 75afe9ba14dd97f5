//! The bytes that one of a stream's items touched.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::checks::{Access, Observer, Region};
use crate::program::Strength;
use crate::{AccessKind, lanes};

/// Further ranges are dropped, so a race can be missed but never invented.
const MAX_RANGES: usize = 4096;

/// The bytes of each buffer that one item read, wrote or updated atomically.
#[derive(Default)]
pub struct Footprint(BTreeMap<(u64, u8), (AccessKind, Ranges)>);

type Ranges = Vec<Range<usize>>;

impl Footprint {
    pub fn add(&mut self, base: u64, kind: AccessKind, range: Range<usize>) {
        extend(self.ranges(base, kind), range);
    }

    fn ranges(&mut self, base: u64, kind: AccessKind) -> &mut Vec<Range<usize>> {
        &mut self.0.entry((base, kind as u8)).or_insert((kind, Vec::new())).1
    }

    pub fn sort(&mut self) {
        for (_, ranges) in self.0.values_mut() {
            ranges.sort_unstable_by_key(|range| range.start);
            for range in std::mem::take(ranges) {
                extend(ranges, range);
            }
        }
    }

    /// For each buffer and kind of access, the addresses from the first byte to the last. It is sorted.
    pub fn extents(&self) -> impl Iterator<Item = (AccessKind, Range<u64>)> {
        self.0.iter().filter_map(|(&(base, _), (kind, ranges))| {
            Some((*kind, base + ranges.first()?.start as u64..base + ranges.last()?.end as u64))
        })
    }

    /// A buffer and a byte on which the two conflict, and what each did there. Both are sorted.
    pub fn conflict(&self, other: &Self) -> Option<(u64, usize, [AccessKind; 2])> {
        self.0.iter().find_map(|(&(base, _), (kind, ranges))| {
            let mut rivals =
                other.0.iter().filter(|(key, _)| key.0 == base).map(|(_, rival)| rival);
            rivals.find_map(|(rival_kind, rival_ranges)| {
                let overlap = |range: &Range<usize>| {
                    let rival = rival_ranges
                        .get(rival_ranges.partition_point(|rival| rival.end <= range.start))?;
                    (rival.start < range.end).then(|| rival.start.max(range.start))
                };
                let clash = kind != rival_kind || *kind == AccessKind::Write;
                Some((
                    base,
                    ranges.iter().filter(|_| clash).find_map(overlap)?,
                    [*kind, *rival_kind],
                ))
            })
        })
    }
}

fn extend(ranges: &mut Vec<Range<usize>>, range: Range<usize>) {
    let has_room = ranges.len() < MAX_RANGES;
    match ranges.last_mut() {
        Some(last) if last.start <= range.start && range.start <= last.end => {
            last.end = last.end.max(range.end)
        }
        _ if has_room => ranges.push(range),
        _ => {}
    }
}

impl Observer for Footprint {
    fn access(&mut self, access: &Access) {
        let Region::Global(base) = access.region else { return };
        let may_be_shared = access.strength != Strength::Plain;
        let ranges =
            self.ranges(base, if may_be_shared { AccessKind::Atomic } else { access.kind });
        for offset in lanes::each(access.valid).map(|lane| access.offsets[lane] as usize) {
            if !access.is_partial() {
                extend(ranges, offset..offset + access.width);
                continue;
            }
            for part in access.used_parts() {
                extend(ranges, offset + part..offset + part + access.element);
            }
        }
    }
}

//! A record of which thread touched which element.

use std::collections::BTreeMap;

use first_kernel_profile::SECTOR_BYTES;

use crate::checks::{self, AccessKind, Event, Observer, Region};
use crate::lanes;
use crate::launch::Launch;
use crate::program::Program;
use crate::report::Finding;
use crate::signature::Kernel;
use crate::target::Target;
use crate::totals::{Counter, Totals};

/// How many threads away a warp may start, and still count as near.
const NEAR: u32 = 64;

/// A launch's accesses to its buffer arguments and to shared memory, in the order they ran.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// At most [`Launch::trace_limit`](crate::Launch::trace_limit) of them.
    pub accesses: Vec<WarpAccess>,
    /// How many more there were.
    pub omitted: u64,
    /// Each buffer and shared array that was touched, summed over all accesses, kept or not.
    pub totals: Vec<(Target, Totals)>,
    /// For the blocks around the kept accesses, the first thread's number and the barriers passed.
    pub barriers: BTreeMap<u32, u32>,
}

impl Trace {
    /// The totals for one buffer or shared array, if anything touched it.
    pub fn totals_of(&self, target: &Target) -> Option<&Totals> {
        self.totals.iter().find(|(known, _)| known == target).map(|(_, totals)| totals)
    }
}

/// One instruction's access to one buffer, by the active threads of one warp.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WarpAccess {
    /// Read, write or atomic.
    pub kind: AccessKind,
    /// The buffer.
    pub target: Target,
    /// The line of the source, if the PTX has line information.
    pub line: Option<u32>,
    /// The bytes that each thread accesses: 4 for a `float`, 16 for a `float4`.
    pub bytes: usize,
    /// The threads, in lane order.
    pub lanes: Vec<LaneAccess>,
    /// How many different 32-byte sectors they touch. 32 neighbouring `float`s take four.
    pub sectors: usize,
    /// How many barriers the block had passed.
    pub barriers: u32,
}

/// One thread's part in a [`WarpAccess`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaneAccess {
    /// The thread's number; [`Launch::thread`](crate::Launch::thread) gives its coordinates.
    pub thread: u32,
    /// Its first byte, counted from the start of the buffer.
    pub offset: i64,
    /// False if the access was out of bounds or misaligned.
    pub is_valid: bool,
    /// Whether it read bytes that nothing had written, in a buffer that a finding names.
    pub is_unwritten: bool,
}

pub(crate) struct Tracer<'a> {
    trace: Trace,
    counters: Vec<(Region, Target, Counter)>,
    launch: &'a Launch,
    program: &'a Program,
    kernel: &'a Kernel,
    /// The base address of each argument that is a buffer.
    buffers: &'a [Option<u64>],
    first_thread: u32,
    barriers: u32,
}

impl<'a> Tracer<'a> {
    pub fn new(
        launch: &'a Launch,
        program: &'a Program,
        kernel: &'a Kernel,
        buffers: &'a [Option<u64>],
    ) -> Self {
        let (trace, counters) = (Trace::default(), Vec::new());
        Self { trace, counters, launch, program, kernel, buffers, first_thread: 0, barriers: 0 }
    }

    pub fn finish(mut self, findings: &[Finding]) -> Trace {
        // Elsewhere such a read was padding, or was thrown away.
        let mut named = Vec::new();
        for finding in findings {
            let at_sites = finding.sites.iter().filter_map(|site| site.access.as_ref());
            for access in at_sites.chain(&finding.also) {
                named.extend(&access.target);
            }
        }
        for access in
            self.trace.accesses.iter_mut().filter(|access| !named.contains(&&access.target))
        {
            for lane in &mut access.lanes {
                lane.is_unwritten = false;
            }
        }
        for (_, target, counter) in self.counters {
            self.trace.totals.push((target, counter.finish()));
        }
        self.trace
    }

    /// The index of the region's counter, unless the region is not one that is traced.
    fn counter_for(&mut self, access: &checks::Access) -> Option<usize> {
        if let Some(known) = self.counters.iter().position(|counter| counter.0 == access.region) {
            return Some(known);
        }
        let target = match access.region {
            Region::Global(base) => {
                Target::Argument(self.buffers.iter().position(|&buffer| buffer == Some(base))?)
            }
            Region::Shared(index) => {
                Target::Shared(self.program.shared_name(index, self.kernel).into())
            }
            _ => return None,
        };
        self.counters.push((access.region, target, Counter::new(access)));
        Some(self.counters.len() - 1)
    }

    fn is_wanted(&self, thread: u32, reach: u32) -> bool {
        let is_near = |centre: &u32| centre.abs_diff(thread) < reach;
        self.launch.trace_near.is_none_or(|centres| centres.iter().any(is_near))
    }

    fn keeps(&self, access: &checks::Access) -> bool {
        self.is_wanted(access.first_thread, NEAR)
            && self.trace.accesses.len() < self.launch.trace_limit
    }
}

impl Observer for Tracer<'_> {
    fn access(&mut self, access: &checks::Access) {
        let Some(index) = self.counter_for(access) else { return };
        let line =
            Some(self.program.code[access.site as usize].place.line).filter(|&line| line != 0);
        self.counters[index].2.add(access, line);
        if !self.keeps(access) {
            self.trace.omitted += 1;
            return;
        }
        let target = self.counters[index].1.clone();
        let describe = |lane: usize| {
            let (offset, is_valid) = (access.offsets[lane] as i64, access.valid >> lane & 1 != 0);
            let is_unwritten =
                is_valid && access.used_parts().any(|part| access.is_unwritten(lane, part));
            LaneAccess { thread: access.first_thread + lane as u32, offset, is_valid, is_unwritten }
        };
        let lanes: Vec<_> = lanes::each(access.lanes).map(describe).collect();
        let mut sectors =
            Vec::from_iter(lanes.iter().map(|lane| lane.offset.div_euclid(SECTOR_BYTES as i64)));
        sectors.sort_unstable();
        sectors.dedup();
        self.trace.accesses.push(WarpAccess {
            kind: access.kind,
            target,
            line,
            bytes: access.width,
            lanes,
            sectors: sectors.len(),
            barriers: self.barriers,
        });
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Block { first_thread } => (self.first_thread, self.barriers) = (first_thread, 0),
            Event::Barrier => {
                self.barriers = self.barriers.saturating_add(1);
                let reach = self.launch.block_threads() + NEAR;
                if self.is_wanted(self.first_thread, reach)
                    && self.trace.barriers.len() < self.launch.trace_limit
                {
                    self.trace.barriers.insert(self.first_thread, self.barriers);
                }
            }
            Event::WarpSync { .. } | Event::Fence { .. } => {}
        }
    }
}

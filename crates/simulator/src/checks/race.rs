//! Finds data races: two threads, one location, at least one write, and nothing that orders them.

use std::collections::BTreeMap;

use super::backlog::{OwnElements, QuietReads};
use super::ordering::Ordering;
use super::recent::Recent;
use super::shadow::{Manner, Record, Shadow};
use super::visit::{Clash, Visit};
use super::{Access, AccessKind, Event, Log, Problem, Region, Touch};
use crate::alu::Update;
use crate::job::Job;
use crate::lanes;
use crate::lineage::Lineage;
use crate::memory::Memory;
use crate::program::{Stored, Strength};

pub struct Races {
    ordering: Ordering,
    read_only: Vec<u64>,
    global: BTreeMap<u64, (Shadow, Option<OwnElements>)>,
    /// By the array's index, from its first access on.
    shared: Vec<Option<(Shadow, QuietReads)>>,
    tests: Recent,
    volatile_reads: Recent,
    atomics: Recent,
    /// Stores, since the last event, in which some lane stored the value that was there.
    repeated_stores: Recent,
    /// The block has used an atomic or tested a volatile value, so it may hold a lock.
    may_hold_lock: bool,
    polls: bool,
    has_fence: bool,
}

impl Races {
    pub fn new(job: &Job, memory: &Memory) -> Self {
        Self {
            ordering: Ordering::new(job.launch.block_threads()),
            read_only: job.read_only_buffers(memory),
            polls: job.kernel.polls,
            has_fence: job.kernel.has_fence,
            global: BTreeMap::new(),
            shared: Vec::new(),
            tests: Recent::default(),
            volatile_reads: Recent::default(),
            atomics: Recent::default(),
            repeated_stores: Recent::default(),
            may_hold_lock: false,
        }
    }

    pub fn event(&mut self, event: Event) {
        if let Event::Block { .. } = event {
            self.may_hold_lock = false;
        }
        // Nothing from before either of these can race in shared memory.
        if let Event::Block { .. } | Event::Barrier = event {
            for (shadow, backlog) in self.shared.iter_mut().flatten() {
                shadow.clear();
                backlog.clear();
            }
        }
        self.repeated_stores.clear();
        self.ordering.event(event);
    }

    #[inline]
    pub fn access(&mut self, access: &Access, log: &mut Log) {
        let is_watched = match access.region {
            Region::Global(base) => {
                access.kind != AccessKind::Read || !self.read_only.contains(&base)
            }
            Region::Shared(_) => true,
            _ => false,
        };
        if is_watched && access.valid != 0 {
            self.watch(access, log);
        }
    }

    fn watch(&mut self, access: &Access, log: &mut Log) {
        let (usual, special, special_lanes) = self.manners(access);
        // Whatever races with a read of the thread's own store races with that store too.
        let is_plain_read = access.kind == AccessKind::Read && access.strength == Strength::Plain;
        let read_back = if is_plain_read { self.repeated_stores.repeated_by(access) } else { 0 };
        let resets =
            if access.stored == Stored::Literal { self.atomics.repeated_by(access) } else { 0 };
        self.note(access);

        let ordering = &mut self.ordering;
        let is_simple =
            access.strength == Strength::Plain && special_lanes == 0 && !access.is_partial();
        let record =
            is_simple.then(|| Record::new(access.first_thread, ordering.now(), access.site, usual));
        let shadow = match access.region {
            Region::Global(base) => {
                let new = || (Shadow::new(access.len), Some(OwnElements::new(access.len)));
                let (shadow, backlog) = self.global.entry(base).or_insert_with(new);
                if let (Some(backlog), Some(record)) = (backlog.as_mut(), record)
                    && backlog.take(access, record)
                {
                    return;
                }
                if let Some(backlog) = backlog.take() {
                    backlog.flush(shadow);
                }
                shadow
            }
            Region::Shared(index) => {
                let new = || (Shadow::new(access.len), QuietReads::default());
                if self.shared.len() <= index {
                    self.shared.resize_with(index + 1, || None);
                }
                let (shadow, backlog) = self.shared[index].get_or_insert_with(new);
                if backlog.take(access, record, shadow, ordering) {
                    return;
                }
                shadow
            }
            _ => return,
        };
        for lane in lanes::each(access.valid & !read_back) {
            let manner = if special_lanes >> lane & 1 != 0 { special } else { usual };
            visit_lane(access, lane, manner, resets >> lane & 1 != 0, shadow, ordering, log);
        }
    }

    /// How most lanes make the access, how some do who have just read the same place, and who they are.
    fn manners(&self, access: &Access) -> (Manner, Manner, u32) {
        use {AccessKind::*, Strength::*};
        let alike = |manner| (manner, manner, 0);
        match (access.strength, access.kind) {
            (Plain, Read) if access.is_test => alike(Manner::Test),
            (Plain, Write) if access.stored == Stored::Literal => {
                (Manner::Literal, Manner::Claim, self.tests.repeated_by(access))
            }
            (Plain, Write) if access.stored == Stored::Uniform => {
                (Manner::Plain, Manner::Claim, self.tests.repeated_by(access))
            }
            (Plain, _) => alike(Manner::Plain),
            (Volatile, Write) if !self.may_hold_lock => {
                (Manner::Volatile, Manner::VolatileUpdate, self.volatile_reads.repeated_by(access))
            }
            (Volatile, Read) if !(access.is_test || self.polls || self.has_fence) => {
                alike(Manner::VolatileData)
            }
            (Volatile, _) => alike(Manner::Volatile),
            (_, Write)
                if !(self.may_hold_lock || self.polls) && access.stored == Stored::Varying =>
            {
                (Manner::Atomic, Manner::VolatileUpdate, self.volatile_reads.repeated_by(access))
            }
            _ if access.update == Some(Update::CompareAndSwap) => alike(Manner::CompareAndSwap),
            // Unless its result is tested again, nothing makes up for a stale test before an addition.
            _ if access.update == Some(Update::Accumulating) && !access.is_test => {
                alike(Manner::Atomic)
            }
            _ => (
                Manner::Atomic,
                Manner::TestedAtomic,
                self.tests.repeated_by(access) & writers(access),
            ),
        }
    }

    fn note(&mut self, access: &Access) {
        match (access.strength, access.kind) {
            (Strength::Plain, AccessKind::Read) if access.is_test => self.tests.note(access),
            (Strength::Plain, AccessKind::Write) if access.unchanged != 0 => {
                self.repeated_stores.note(access)
            }
            (Strength::Plain, _) | (_, AccessKind::Write) => {}
            (_, AccessKind::Read) if !access.is_test => self.volatile_reads.note(access),
            (_, kind) => {
                self.may_hold_lock = true;
                if kind == AccessKind::Atomic {
                    self.atomics.note(access);
                }
            }
        }
    }
}

fn writers(access: &Access) -> u32 {
    if access.kind == AccessKind::Read { 0 } else { access.valid }
}

#[inline]
fn visit_lane(
    access: &Access,
    lane: usize,
    mut manner: Manner,
    resets_a_counter: bool,
    shadow: &mut Shadow,
    ordering: &mut Ordering,
    log: &mut Log,
) {
    let (thread, offset) = (access.first_thread + lane as u32, access.offsets[lane] as usize);
    let writes = access.kind != AccessKind::Read;
    if manner == Manner::Volatile && writes && ordering.has_fenced(thread) {
        manner = Manner::Atomic;
    }
    if access.strength != Strength::Plain {
        let reads = access.kind != AccessKind::Write;
        ordering.signal(thread, (access.region, offset as u64), reads, writes);
    }
    let record = Record::new(thread, ordering.now(), access.site, manner)
        .within_block(access.is_block_scoped);
    let is_unchanged = writes && access.unchanged >> lane & 1 != 0;
    let visit = Visit { record, thread, manner, writes, is_unchanged, resets_a_counter };
    let mut report = |Clash { problem, earlier, kind }| {
        let is_a_mark = problem == Problem::SameConstant && !access.address.has(Lineage::THREAD);
        if problem != Problem::Race && access.is_library || is_a_mark {
            return;
        }
        let touch = access.touch(lane);
        let thread = earlier.thread().unwrap_or_default();
        log.add(
            problem,
            touch,
            Some(Touch { site: earlier.site(), thread, kind, ..touch }),
            1 << lane,
        );
    };
    let (parts, width) =
        if access.is_partial() { (access.used, access.element) } else { (1, access.width) };
    for part in lanes::each(parts.into()) {
        let (page, cells) = shadow.cells(offset + part * width, width);
        for cell in cells {
            if !page.claim(visit.plane(), cell, record) {
                visit.find_clashes(page, cell, ordering, &mut report);
                visit.remember(page, cell, ordering);
            }
        }
    }
}

//! The checks. They watch the interpreter, once for each warp-wide access, and never steer it.

mod aliases;
mod backlog;
mod log;
mod ordering;
mod race;
mod recent;
mod shadow;
mod signals;
mod undefined;
mod views;
mod visit;

pub use log::{Entry, Halt, Log, Position, Problem, Touch};
pub use undefined::{Cause, Origin, Taint, Use};
pub use views::View;

use crate::alu::Update;
use crate::job::Job;
use crate::lanes::{self, Row};
use crate::lineage::Lineage;
use crate::memory::{Memory, Written};
use crate::program::{Pc, Stored, Strength};

/// What a thread does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    /// A load.
    Read,
    /// A store.
    Write,
    /// An atomic update, which reads and writes.
    Atomic,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Region {
    /// The buffer with this base address.
    Global(u64),
    Freed(u64),
    Shared(usize),
    /// One of a frame's arrays, or else all of its local memory.
    Local(Option<usize>),
    Argument(usize),
    /// The part of a buffer that this argument stands for.
    View(usize),
    /// Offsets here are whole addresses.
    Nowhere,
}

/// One instruction's access to one region, by some lanes of one warp.
pub struct Access<'a> {
    pub kind: AccessKind,
    pub strength: Strength,
    pub update: Option<Update>,
    pub is_block_scoped: bool,
    pub is_copy: bool,
    /// It is a load whose value is only compared, or an atomic whose result is compared.
    pub is_test: bool,
    pub stored: Stored,
    /// It is in NVIDIA's code, which no reader can change.
    pub is_library: bool,
    /// What its address was worked out from.
    pub address: Lineage,
    pub region: Region,
    pub len: usize,
    /// The bytes in one element, and in the whole access, which is more for a vector.
    pub element: usize,
    pub width: usize,
    /// Which elements of a vector are read and then used.
    pub used: u8,
    /// Each lane's offset in the region, as two's complement.
    pub offsets: &'a Row,
    pub lanes: u32,
    /// The lanes whose access was allowed and took place.
    pub valid: u32,
    pub unchanged: u32,
    pub first_thread: u32,
    pub site: Pc,
    /// As it was before this access; `None` if every byte is written.
    pub written: Option<&'a Written>,
}

impl Access<'_> {
    /// The offsets, within the access, of the elements that are read and then used.
    pub fn used_parts(&self) -> impl Iterator<Item = usize> {
        lanes::each(self.used.into()).map(|index| index * self.element)
    }

    /// Whether a valid lane reads, at `part`, an element that nothing has written.
    pub fn is_unwritten(&self, lane: usize, part: usize) -> bool {
        let offset = self.offsets[lane] as usize + part;
        self.written.is_some_and(|written| {
            let holes = written.holes(offset, self.element).count_ones() as usize;
            holes == self.element && !written.is_padding_at(offset)
        })
    }

    /// Whether it is a load of a vector, of which some elements are never used.
    pub fn is_partial(&self) -> bool {
        self.kind == AccessKind::Read && self.used.count_ones() as usize * self.element < self.width
    }

    pub fn touch(&self, lane: usize) -> Touch {
        Touch {
            site: self.site,
            thread: self.first_thread + lane as u32,
            kind: self.kind,
            region: self.region,
            offset: self.offsets[lane] as i64,
            element: self.element,
            width: self.width,
            len: self.len,
        }
    }
}

/// Something that orders accesses.
#[derive(Clone, Copy)]
pub enum Event {
    Block { first_thread: u32 },
    Barrier,
    WarpSync { warp: usize, lanes: u32, is_whole: bool },
    Fence { warp: usize, lanes: u32, block_only: bool },
}

/// Watches a launch for some purpose of its own, such as a trace.
pub trait Observer {
    fn access(&mut self, access: &Access);

    fn event(&mut self, _event: Event) {}
}

pub struct Checks<'a> {
    pub log: Log,
    races: race::Races,
    views: Vec<View>,
    aliases: Option<aliases::Aliases>,
    /// The `__constant__` variables that nothing has filled.
    unfilled: Vec<u64>,
    extra: Option<&'a mut dyn Observer>,
}

impl<'a> Checks<'a> {
    pub fn new(job: &Job, memory: &Memory, extra: Option<&'a mut dyn Observer>) -> Self {
        let names = &job.instance.program.functions[job.kernel.function].dynamic_names;
        Self {
            log: Log::new(&job.launch),
            races: race::Races::new(job, memory),
            views: job.views(memory),
            aliases: (names.len() > 1).then(Default::default),
            unfilled: job.unfilled_constants(memory),
            extra,
        }
    }

    pub fn access(&mut self, access: &Access) {
        check_addresses(access, &mut self.log);
        if !self.views.is_empty() {
            views::check(&self.views, access, &mut self.log);
        }
        if let Some(aliases) = &mut self.aliases {
            aliases.access(access, &mut self.log);
        }
        if matches!(access.region, Region::Global(base) if self.unfilled.contains(&base))
            && access.valid != 0
        {
            self.log.add(
                Problem::UnfilledConstant,
                access.touch(lanes::first(access.valid)),
                None,
                access.valid,
            );
        }
        self.races.access(access, &mut self.log);
        if let Some(extra) = &mut self.extra {
            extra.access(access);
        }
    }

    pub fn event(&mut self, event: Event) {
        if let (Event::Block { .. }, Some(aliases)) = (event, &mut self.aliases) {
            *aliases = Default::default();
        }
        self.races.event(event);
        if let Some(extra) = &mut self.extra {
            extra.event(event);
        }
    }
}

fn check_addresses(access: &Access, log: &mut Log) {
    let mut refused = access.lanes & !access.valid;
    while refused != 0 {
        let problem = diagnose(access, lanes::first(refused));
        let alike = lanes::filter(refused, |lane| diagnose(access, lane) == problem);
        log.add(problem, access.touch(lanes::first(alike)), None, alike);
        refused &= !alike;
    }
}

fn diagnose(access: &Access, lane: usize) -> Problem {
    let offset = access.offsets[lane] as i64;
    match access.region {
        Region::Nowhere => Problem::WildPointer,
        Region::Freed(_) => Problem::Freed,
        _ if offset < 0 => Problem::BeforeStart,
        _ if offset as u64 + access.width as u64 > access.len as u64 => Problem::PastEnd,
        Region::Local(_) => Problem::Misaligned,
        _ if !(offset as u64).is_multiple_of(access.width as u64) => Problem::Misaligned,
        _ => Problem::ReadOnly,
    }
}

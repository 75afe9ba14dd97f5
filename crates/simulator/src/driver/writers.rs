//! Which thread wrote an element that the host has downloaded, for a check that finds it wrong.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::checks::{Access, Event, Observer, Region};
use crate::job::Job;
use crate::lanes;
use crate::memory::Memory;
use crate::program::{Pc, Program};
use crate::{AccessKind, Launch};

/// Past these, no writer is named.
const MOST_RUNS: usize = 1 << 16;
const MOST_BYTES: usize = 8 << 20;
const MOST_KEPT: usize = 8;

/// Stores by neighbouring threads to neighbouring places.
struct Run {
    base: u64,
    start: u64,
    width: u64,
    first_thread: u32,
    threads: u32,
    site: Pc,
}

/// Notes a launch's stores, and passes everything on.
pub struct Stores<'a> {
    runs: Vec<Run>,
    next: Option<&'a mut dyn Observer>,
}

struct Launched {
    program: Arc<Program>,
    launch: Launch,
    runs: Vec<Run>,
    /// Of each buffer that it wrote, as it left it.
    versions: BTreeMap<u64, u64>,
}

struct Download {
    bytes: Vec<u8>,
    host_address: usize,
    base: u64,
    offset: u64,
    launched: Arc<Launched>,
}

/// The latest come first.
#[derive(Default)]
pub struct Writers {
    launches: VecDeque<Arc<Launched>>,
    downloads: VecDeque<Download>,
}

impl<'a> Stores<'a> {
    pub fn new(next: Option<&'a mut dyn Observer>) -> Self {
        Self { runs: Vec::new(), next }
    }
}

impl Observer for Stores<'_> {
    fn access(&mut self, access: &Access) {
        if let Some(next) = &mut self.next {
            next.access(access);
        }
        let Region::Global(base) = access.region else { return };
        let width = access.width as u64;
        let mut left = if access.kind == AccessKind::Read { 0 } else { access.valid };
        while left != 0 && self.runs.len() <= MOST_RUNS {
            let first = lanes::first(left);
            let start = access.offsets[first];
            let follows = |lane: &usize| {
                left >> lane & 1 != 0
                    && access.offsets[*lane] == start + (lane - first) as u64 * width
            };
            let threads = (first..32).take_while(follows).count() as u32;
            let first_thread = access.first_thread + first as u32;
            self.runs.push(Run { base, start, width, first_thread, threads, site: access.site });
            left &= !(lanes::ALL >> (32 - threads) << first);
        }
    }

    fn event(&mut self, event: Event) {
        if let Some(next) = &mut self.next {
            next.event(event);
        }
    }
}

impl Writers {
    pub fn add_launch(&mut self, job: &Job, Stores { runs, .. }: Stores, memory: &Memory) {
        if runs.len() > MOST_RUNS {
            return;
        }
        let bases = runs.chunk_by(|a, b| a.base == b.base).map(|alike| alike[0].base);
        let versions = bases.filter_map(|base| Some((base, memory.get(base)?.version))).collect();
        let (program, launch) = (job.instance.program.clone(), job.launch);
        self.launches.truncate(MOST_KEPT - 1);
        self.launches.push_front(Arc::new(Launched { program, launch, runs, versions }));
    }

    pub fn add_download(
        &mut self,
        address: u64,
        host_address: usize,
        len: usize,
        memory: &mut Memory,
    ) {
        self.downloads.retain(|earlier| earlier.host_address != host_address);
        let Some((buffer, offset)) = memory.span(address, len).filter(|_| len <= MOST_BYTES) else {
            return;
        };
        let base = address - offset as u64;
        let is_the_last =
            |launched: &&Arc<Launched>| launched.versions.get(&base) == Some(&buffer.version);
        let Some(launched) = self.launches.iter().find(is_the_last).cloned() else { return };
        let bytes = buffer.bytes.part(offset..offset + len).to_vec();
        self.downloads.truncate(MOST_KEPT - 1);
        self.downloads.push_front(Download {
            bytes,
            host_address,
            base,
            offset: offset as u64,
            launched,
        });
    }

    /// `None` unless `values` are still what was downloaded to that place.
    pub fn describe<T>(&self, values: &[T], index: usize) -> Option<String> {
        let (address, len) = (values.as_ptr(), size_of_val(values));
        let download = self
            .downloads
            .iter()
            .find(|one| (one.host_address, one.bytes.len()) == (address.addr(), len))?;
        // SAFETY: both have `len` bytes. C's `memcmp` may read any padding.
        if unsafe { libc::memcmp(address.cast(), download.bytes.as_ptr().cast(), len) } != 0 {
            return None;
        }
        let Launched { program, launch, runs, .. } = &*download.launched;
        let offset = download.offset + (index * size_of::<T>()) as u64;
        let covers = |run: &&Run| {
            run.base == download.base
                && offset.wrapping_sub(run.start) < run.width * u64::from(run.threads)
        };
        let Some(run) = runs.iter().rfind(covers) else {
            return Some(
                "no thread of the last launch that wrote to that buffer wrote this element".into(),
            );
        };
        let thread = launch.describe(run.first_thread + ((offset - run.start) / run.width) as u32);
        let place = program.code[run.site as usize].place;
        let passage = program.sources.passage(place.file, place.line)?;
        let code = program.line_at(run.site).trim();
        Some(format!("{thread} wrote it, at {}:{}: `{code}`", passage.file, place.line))
    }
}

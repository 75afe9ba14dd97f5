//! The host's own loads and stores. The program tests each against a table of address ranges,
//! which is written here, and asks about those that fall in one.

use std::ops::Range;

use super::causes::COUNT_BYTES;
use super::errors::mistake;
use super::is_on;
use crate::driver::footprint::Footprint;
use crate::driver::pointers::{FromWord, Host};
use crate::driver::process::origin;
use crate::driver::streams::Item;
use crate::driver::transfer::{From, To, Transfer};
use crate::driver::work::Work;
use crate::driver::{Device, Status};
use crate::memory::{Kind, address};
use crate::{AccessKind, Finding, FindingKind, names};

// The kinds of access, as `crates/clang/runtime/watch.cpp` has them.
const READ: u64 = 1;
const WRITE: u64 = 2;
/// A read of bytes that all hold [`POISON`].
const READ_OF_POISON: u64 = 4;
/// The reading half of a `memcpy`.
const COPY: u64 = 8;
/// `free` or `delete`, which also counts as a write.
const FREE: u64 = 16;
const ANY: u64 = READ | WRITE | COPY;
const POISON: u8 = 0xAB;

/// Past these limits a mistake can be missed, but never invented.
const MOST_WATCHES: usize = 128;
const MOST_HOLES: usize = 8;
const MOST_RANGES_OF_A_HOLE: usize = 4;
const MOST_HARMLESS_TOUCHES: u32 = 1000;

#[derive(Default)]
pub struct Watches {
    /// Its address in the program, and what it holds.
    pub table: u64,
    written: Vec<[u64; 3]>,
    holes: Vec<Hole>,
    /// Accesses near unfinished work, since the last wait.
    harmless: u32,
}

/// Host memory that a download has left without values. It is a mistake only if it is read.
struct Hole {
    ranges: Vec<Range<u64>>,
    read: u64,
    finding: Finding,
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Watches {
    /// The host is filling this memory itself.
    pub fn forget(&mut self, range: Range<u64>) {
        self.holes.retain(|hole| !hole.ranges.iter().any(|own| overlap(own, &range)));
    }

    fn add(&mut self, hole: Hole) {
        if self.holes.len() == MOST_HOLES {
            self.holes.remove(0);
        }
        self.holes.push(hole);
    }
}

impl Device {
    pub(in crate::driver) fn update_watches(&mut self) {
        if !is_on() {
            return;
        }
        let mut wanted = self.wanted_watches();
        wanted.truncate(MOST_WATCHES);
        if wanted == self.runtime.watches.written {
            return;
        }
        let lowest = wanted.iter().map(|watch| watch[0]).min().unwrap_or(0);
        let highest = wanted.iter().map(|watch| watch[1]).max().unwrap_or(0);
        let words = [[wanted.len() as u64, lowest, highest]].into_iter().chain(wanted.clone());
        let bytes = Vec::from_iter(words.flatten().flat_map(u64::to_ne_bytes));
        // SAFETY: the program's table has room for a heading and `MOST_WATCHES`.
        unsafe { Host::from_word(self.runtime.watches.table).write(&bytes) };
        self.runtime.watches.written = wanted;
    }

    fn wanted_watches(&mut self) -> Vec<[u64; 3]> {
        let watches = &mut self.runtime.watches;
        let mut wanted = Vec::new();
        for hole in &watches.holes {
            wanted.extend(
                hole.ranges.iter().map(|range| [range.start, range.end, hole.read | WRITE]),
            );
        }
        let variables = self.runtime.variables.iter().filter(|variable| variable.is_watched);
        wanted.extend(variables.map(|one| [one.address, one.address + one.len as u64, ANY]));

        if self.streams.is_idle() {
            watches.harmless = 0;
        }
        let watches_work = watches.harmless < MOST_HARMLESS_TOUCHES && self.fault.is_none();
        // What queued work uses is not known until it has run.
        let uses_memory =
            |item: &Item| matches!(*item.work, Work::Launch { .. } | Work::Transfer(_));
        let is_unknown = watches_work && self.streams.queued().any(uses_memory);
        for (base, buffer) in self.memory.on_host() {
            let end = base + buffer.len as u64;
            let start = if is_unknown || buffer.kind == Kind::Freed { base } else { end };
            wanted.push([start, end + buffer.margin, ANY]);
        }
        for item in self.history.unseen().rev().filter(|_| watches_work) {
            for (kind, range) in item.footprint.extents() {
                let watch =
                    [range.start, range.end, if kind == AccessKind::Read { WRITE } else { ANY }];
                if !address::is_device(range.start) && !wanted.contains(&watch) {
                    wanted.push(watch);
                }
            }
        }
        wanted.retain(|watch| watch[0] < watch[1]);
        wanted
    }

    /// A download of unwritten elements is usual in C++, where a buffer is often larger than its use.
    pub(in crate::driver) fn run_watched_transfer(
        &mut self,
        transfer: &Transfer,
        item: &Item,
        footprint: &mut Footprint,
    ) -> Option<Box<Finding>> {
        let to = match transfer.to {
            To::Known(address) => address,
            To::Ordinary(host) => host.address(),
        };
        let base = self.memory.nearest(to);
        if let Some(life) = base.and_then(|base| self.runtime.buffers.get_mut(&base)) {
            life.filled = (base == Some(to)).then(|| (item.issuer.clone(), transfer.len));
        }
        let from = if let From::Known(address) = transfer.from { address } else { 0 };
        let cause = self.cause_in(from).and_then(|cause| cause.clone());
        if let Some(copied) = self.cause_in(to).filter(|_| cause.is_some()) {
            copied.clone_from(&cause);
        }
        let mut ranges = Vec::new();
        if !address::is_device(to)
            && cause.is_none()
            && let Some((buffer, offset)) = self.memory.span(from, transfer.len)
        {
            for gap in Vec::from_iter(buffer.written.missing(offset..offset + transfer.len)) {
                buffer.bytes.part(gap.clone()).fill(POISON);
                ranges.push(to + (gap.start - offset) as u64..to + (gap.end - offset) as u64);
            }
        }
        let mut finding = transfer.run(&mut self.memory, footprint).err()?;
        if finding.kind != FindingKind::UnwrittenRead {
            return Some(finding);
        }
        if let Some(cause) = cause {
            self.runtime.tell(&cause);
            return None;
        }
        if ranges.len() > MOST_RANGES_OF_A_HOLE {
            ranges.drain(MOST_RANGES_OF_A_HOLE - 1..ranges.len() - 1);
        }
        finding.add_line(&item.issuer, "the buffer is copied to the host here");
        self.runtime.watches.add(Hole { ranges, read: READ_OF_POISON, finding: *finding });
        None
    }

    /// The rest of the destination, if the download's size is the buffer's count of elements.
    pub(super) fn watch_rest_of_download(
        &mut self,
        to: u64,
        to_room: usize,
        from: u64,
        len: usize,
    ) {
        let pinned_room = self.memory.get(to).map(|buffer| buffer.len);
        let Some(buffer) = self.memory.get(from) else { return };
        let size = self.runtime.buffers.get(&from).and_then(|life| life.element_bytes).unwrap_or(1);
        if size == 1 || len * size != buffer.len || pinned_room.unwrap_or(to_room) != buffer.len {
            return;
        }
        let mut finding = mistake("the host reads a result that was not copied back", COUNT_BYTES);
        let text = format!("this copies {len} of the buffer's {} bytes", buffer.len);
        finding.add_line(&origin(), &text);
        let not_copied = to + len as u64..to + buffer.len as u64;
        self.runtime.watches.add(Hole { ranges: vec![not_copied], read: READ, finding });
    }

    pub fn touch(&mut self, start: u64, len: usize, access: u32) -> Status {
        let (range, access) = (start..start.saturating_add(len as u64), u64::from(access));
        if access & FREE != 0
            && let Some((base, buffer)) = self.memory.nearest_buffer(start)
            && buffer.margin > 0
        {
            let call = if buffer.kind == Kind::Pinned { "cudaFreeHost" } else { "cudaFree" };
            let mut finding =
                mistake("CUDA's memory is given to `free` or `delete`", format!("use `{call}`"));
            self.runtime.add_allocation(&mut finding, base, buffer.len);
            self.runtime.stop(&at_the_access(finding, "frees"));
        }
        let access = access & !FREE;
        let verb = if access == WRITE { "writes" } else { "reads" };
        if let Some(finding) = self.wild_access(&range, verb) {
            self.runtime.stop(&at_the_access(finding, verb));
        }
        if let Some(finding) = self.early_access(&range, access, verb) {
            self.runtime.tell(&at_the_access(finding, verb));
            // The values are right from here on.
            let _ = self.finish_all();
        }
        self.warn_of_variable(&range, verb);
        let holes = &mut self.runtime.watches.holes;
        if access != WRITE
            && let Some(index) = holes.iter().position(|hole| hole.is_read_by(&range, access))
        {
            let finding = holes.remove(index).finding;
            holes.clear();
            if !self.runtime.errors.has_failed && self.fault.is_none() {
                self.runtime.tell(&at_the_access(finding, verb));
            }
        } else if access == WRITE {
            self.runtime.watches.forget(range);
        }
        Ok(())
    }

    fn wild_access(&self, range: &Range<u64>, verb: &str) -> Option<Finding> {
        if address::is_device(range.start) {
            let help = "the host cannot reach memory from `cudaMalloc`. Copy it with `cudaMemcpy`";
            let mut finding = mistake(format!("the host {verb} through a device pointer"), help);
            if let Some((base, buffer)) = self.memory.nearest_buffer(range.start) {
                self.runtime.add_allocation(&mut finding, base, buffer.len);
            }
            return Some(finding);
        }
        let Some((base, buffer)) = self.memory.nearest_buffer(range.start) else {
            let sort = match range.start {
                ..4096 => "null",
                0x0800_0000_0000_0000.. => "wild",
                _ => return None,
            };
            let title = format!("the host {verb} through a {sort} pointer");
            return Some(mistake(
                title,
                "check that the memory was allocated, and that the allocation succeeded",
            ));
        };
        if buffer.kind == Kind::Freed {
            let help = "free a buffer only after its last use";
            let mut finding = mistake(format!("the host {verb} memory that has been freed"), help);
            self.runtime.add_free(&mut finding, base);
            return Some(finding);
        }
        if buffer.margin == 0 || range.end <= base + buffer.len as u64 {
            return None;
        }
        let help = format!("check the index against the allocation's size. {COUNT_BYTES}");
        let mut finding =
            mistake(format!("the host {verb} past the end of {}", noun(buffer.kind)), help);
        self.runtime.add_allocation(&mut finding, base, buffer.len);
        Some(finding)
    }

    /// An access that races with work that the host has not waited for.
    fn early_access(&mut self, range: &Range<u64>, access: u64, verb: &str) -> Option<Finding> {
        let (base, buffer) = self.memory.nearest_buffer(range.start)?;
        let (memory, offset) = (noun(buffer.kind), range.start.checked_sub(base)? as usize);
        // To poll a flag is to wait.
        if origin().line.is_some_and(|line| line.polls) {
            let _ = self.finish_all();
            return None;
        }
        self.run_all().ok()?;
        self.runtime.watches.harmless += 1;
        let mut own = Footprint::default();
        let kind = if access == WRITE { AccessKind::Write } else { AccessKind::Read };
        own.add(base, kind, offset..offset + (range.end - range.start) as usize);
        let mut unseen = self.history.unseen();
        let (item, (.., [_, rival])) =
            unseen.find_map(|item| Some((item, own.conflict(&item.footprint)?)))?;
        let title = format!("the host {verb} {memory} before it has waited for {}", item.what);
        let help = "wait first, with `cudaDeviceSynchronize()` or `cudaStreamSynchronize(stream)`";
        let mut finding = Finding::new(FindingKind::Race, title, help);
        let deed = if rival == AccessKind::Read { "reads" } else { "writes" };
        finding.add_line(
            &item.issuer,
            &format!("this returns at once, and {deed} the same memory later"),
        );
        Some(finding)
    }

    fn warn_of_variable(&mut self, range: &Range<u64>, verb: &str) {
        let mut watched = self.runtime.variables.iter_mut().filter(|one| one.is_watched);
        let Some(variable) =
            watched.find(|one| overlap(range, &(one.address..one.address + one.len as u64)))
        else {
            return;
        };
        variable.is_watched = false;
        let name = names::short_name(&variable.name);
        let title = format!("the host {verb} its own copy of `{name}`, which kernels do not use");
        let help = "to reach the device's copy, use `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol`";
        // Some programs keep a host value there, and read only what they have written.
        let finding = Finding { is_warning: verb == "writes", ..mistake(title, help) };
        self.runtime.tell(&at_the_access(finding, verb));
    }
}

impl Hole {
    fn is_read_by(&self, range: &Range<u64>, access: u64) -> bool {
        let is_inside = |own: &Range<u64>| own.start <= range.start && range.end <= own.end;
        let len = (range.end - range.start) as usize;
        // SAFETY: the program is about to read these bytes itself.
        let bytes = || unsafe { Host::from_word(range.start).bytes(len) };
        access == READ
            && self.ranges.iter().any(is_inside)
            && (self.read == READ || bytes().iter().all(|&byte| byte == POISON))
    }
}

fn noun(kind: Kind) -> &'static str {
    if kind == Kind::Managed { "managed memory" } else { "pinned memory" }
}

fn at_the_access(mut finding: Finding, verb: &str) -> Finding {
    if finding.add_line(&origin(), &format!("the host {verb} it here")) {
        finding.sites.rotate_right(1);
    }
    finding
}

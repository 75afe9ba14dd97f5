//! Carries out a warp's load, store or atomic, and shows it to the checks.

use super::spaces::Target;
use super::transfer::Transfer;
use super::warp::{LocalStore, Path, Warp};
use super::{MARK_COST, Machine, carry};
use crate::checks::{Access, AccessKind, Cause, Region, Use};
use crate::lanes::{self, Row};
use crate::memory::address;
use crate::program::{Action, MemoryOp, Stored, Strength};

/// CUDA's `printf` takes 32 arguments at most.
const LOCAL_STORES_KEPT: usize = 32;

impl Machine<'_, '_> {
    /// Returns whether the access looks like a poll: a wait for another thread's write.
    pub(super) fn access(
        &mut self,
        warp: &mut Warp,
        path: &Path,
        active: u32,
        op: &MemoryOp,
    ) -> bool {
        self.spent += u64::from(active.count_ones() - 1);
        let mut remaining = active;
        if warp.marked(path.frame, op.base) & active != 0 {
            remaining &= !self.drop_junk_addresses(warp, path, active, op);
        }
        let bases = warp.read(&self.job.instance.constants, path.frame, op.base);
        let (kept, window) =
            if op.in_shared_window { (u32::MAX.into(), address::SHARED) } else { (u64::MAX, 0) };
        let mut addresses = [0; 32];
        for (address, base) in addresses.iter_mut().zip(bases) {
            *address = (base.wrapping_add_signed(op.offset) & kept) + window;
        }
        let mut is_polling = false;
        while remaining != 0 {
            let target = self.spaces.target(path, &mut addresses, remaining);
            let mut offsets = [0; 32];
            let all_fit = find_offsets(&mut offsets, &addresses, target, op.width());
            let (lanes, valid) = if all_fit && remaining == lanes::ALL {
                (lanes::ALL, lanes::ALL)
            } else {
                sort_lanes(target, &offsets, remaining, op.width())
            };
            is_polling |= self.access_region(warp, path, op, target, &offsets, (lanes, valid));
            remaining &= !lanes;
        }
        is_polling
    }

    /// An access at a junk address is reported as that, and not as wherever the junk points.
    #[cold]
    fn drop_junk_addresses(
        &mut self,
        warp: &mut Warp,
        path: &Path,
        active: u32,
        op: &MemoryOp,
    ) -> u32 {
        let bits = if op.in_shared_window { u32::MAX.into() } else { u64::MAX };
        let junk = self.demand(warp, path, active, op.base, bits, Use::Address);
        for register in op.action.results() {
            warp.write(path.frame, register, &[0; 32], junk);
        }
        junk
    }

    #[inline]
    fn access_region(
        &mut self,
        warp: &mut Warp,
        path: &Path,
        op: &MemoryOp,
        target: Target,
        offsets: &Row,
        (lanes, valid): (u32, u32),
    ) -> bool {
        let (kind, used, stored) = match &op.action {
            Action::Load(to) => {
                let used = to.iter().rev().fold(0, |used, to| used << 1 | u8::from(to.is_some()));
                (AccessKind::Read, used, Stored::Varying)
            }
            Action::Store { value, .. } => (AccessKind::Write, 0, *value),
            Action::Atomic { .. } => (AccessKind::Atomic, 1, Stored::Varying),
        };
        let site = path.site(self.program);
        let mut access = Access {
            kind,
            strength: op.strength,
            update: op.action.update(),
            is_block_scoped: op.is_block_scoped,
            is_copy: op.is_copy,
            is_test: op.is_test,
            stored,
            is_library: self.program.code[path.pc as usize].place.is_library,
            address: self.program.functions[path.frame.function].lineage_of(op.base),
            region: target.region,
            len: target.len,
            element: op.ty.bytes(),
            width: op.width(),
            used,
            offsets,
            lanes,
            valid,
            unchanged: 0,
            first_thread: self.first_thread_of(warp),
            site,
            written: None,
        };
        let in_stacks;
        let mut places = offsets;
        if let Region::Local(_) = target.region {
            in_stacks = local_places(warp, op, target, offsets, valid);
            places = &in_stacks;
        }
        let outgoing = self.outgoing_taints(warp, path, valid, op);

        let mut storage = self.spaces.storage(target.region, kind, &mut warp.locals);
        if storage.is_none() {
            access.valid = 0;
        }
        let incoming = storage.as_ref().map_or(Vec::new(), |storage| {
            carry::incoming_taints(storage, &access, places, op, self.departure)
        });
        self.spent += MARK_COST * (outgoing.len() + incoming.len()) as u64;
        let constants = &self.job.instance.constants;
        let is_shared = matches!(target.region, Region::Shared(_));
        let transfer = Transfer {
            op,
            frame: path.frame,
            places,
            lanes,
            valid: access.valid,
            constants,
            is_shared,
        };
        let bytes = storage.as_mut().map_or(&mut [][..], |storage| storage.bytes);
        access.unchanged = transfer.carry_out(&mut warp.registers, bytes);
        for register in op.action.results() {
            warp.marks.clear(path.frame.row(register), lanes);
        }
        self.has_changed_memory |= kind != AccessKind::Read && access.unchanged != access.valid;

        let written = storage.as_ref().and_then(|storage| storage.written.as_deref());
        let is_in_place = !matches!(target.region, Region::Local(_));
        self.checks.access(&Access { written: written.filter(|_| is_in_place), ..access });
        if let Some(meter) = &mut self.meter {
            meter.access(&access);
        }
        if let Some(storage) = storage.as_mut().filter(|_| kind != AccessKind::Read) {
            carry::mark_written(storage, &access, places);
            if !outgoing.is_empty() {
                let causes =
                    carry::store_taints(storage, &access, places, &outgoing, &mut self.checks.log);
                self.seeks_nan &= !causes.contains(&Cause::NotANumber);
                self.seeks_overflow &= !causes.contains(&Cause::Overflow);
            }
            if op.is_async {
                warp.copies.start(storage, &access);
            }
        }
        if !incoming.is_empty() {
            self.receive_taints(warp, path, op, incoming);
        }
        if self.stepping.is_some() {
            self.after_access(warp, path, &access);
        }
        let is_poll = match kind {
            AccessKind::Read => op.strength != Strength::Plain,
            AccessKind::Write => false,
            AccessKind::Atomic => access.unchanged != 0,
        };
        self.has_polled_global_memory |= is_poll
            && matches!(target.region, Region::Global(base) if !self.read_only.contains(&base));
        is_poll
    }
}

/// Returns whether every lane's access is aligned and inside the region. It is one vectorised loop.
#[inline]
fn find_offsets(offsets: &mut Row, addresses: &Row, target: Target, width: usize) -> bool {
    let last = (target.len as u64).wrapping_sub(width as u64);
    let (mut bits, mut room_left) = (0, 0);
    for (offset, address) in offsets.iter_mut().zip(addresses) {
        *offset = address.wrapping_sub(target.base);
        bits |= *offset;
        room_left |= last.wrapping_sub(*offset);
    }
    let is_aligned = (bits | target.start as u64) & (width as u64 - 1) == 0;
    is_aligned && (bits | room_left | last) >> 63 == 0
}

/// The lanes that aim at the same region as the first, and those of them whose access fits it.
fn sort_lanes(target: Target, offsets: &Row, remaining: u32, width: usize) -> (u32, u32) {
    let misalignment = |offset: u64| offset.wrapping_add(target.start as u64) & (width as u64 - 1);
    let last = target.len.checked_sub(width).map(|last| last as u64);
    let span = target.len as u64 + 2 * target.margin;
    let is_near = |lane: usize| offsets[lane].wrapping_add(target.margin) < span;
    let near = 1 << lanes::first(remaining) | lanes::filter(remaining, is_near);
    let fits = |lane: usize| Some(offsets[lane]) <= last && misalignment(offsets[lane]) == 0;
    (near, lanes::filter(near, fits))
}

/// Where each lane's access lies among the warp's stacks.
fn local_places(warp: &mut Warp, op: &MemoryOp, target: Target, offsets: &Row, valid: u32) -> Row {
    let mut places = [0; 32];
    for lane in lanes::each(valid) {
        places[lane] = warp.locals.place(lane, target.start + offsets[lane] as usize) as u64;
    }
    if let Action::Store { from, value } = &op.action
        && valid != 0
    {
        let first = target.start + offsets[lanes::first(valid)] as usize;
        for part in 0..from.len() {
            let (offset, is_literal) = (first + part * op.ty.bytes(), *value == Stored::Literal);
            warp.local_stores.truncate(LOCAL_STORES_KEPT - 1);
            warp.local_stores.push_front(LocalStore {
                offset,
                ty: op.ty,
                is_literal,
                lanes: valid,
            });
        }
    }
    places
}

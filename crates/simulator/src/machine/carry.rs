//! Carries marks between registers and memory.
//!
//! Loading an unwritten element is no mistake, and nor is putting it in shared or local memory. In
//! global memory it is a result, unless it is only padding that goes along with a struct or a vector.

use super::Machine;
use super::spaces::Storage;
use super::warp::{Path, Warp};
use crate::alu::Update;
use crate::checks::{Access, AccessKind, Cause, Log, Origin, Position, Region, Taint, Touch, Use};
use crate::lanes::{self, Row};
use crate::memory::Written;
use crate::program::{Action, MemoryOp};

/// The taint on one element of one lane's access.
#[derive(Clone, Copy)]
pub struct Carried {
    lane: usize,
    part: usize,
    taint: Taint,
}

impl Machine<'_, '_> {
    #[inline]
    pub(super) fn outgoing_taints(
        &self,
        warp: &Warp,
        path: &Path,
        valid: u32,
        op: &MemoryOp,
    ) -> Vec<Carried> {
        let mut carried = Vec::new();
        for (part, &input) in op.action.values().iter().enumerate() {
            for lane in lanes::each(valid & warp.marked(path.frame, input)) {
                let Some(mut taint) = self.taint(warp, path, input, lane) else { continue };
                taint.bits &= op.ty.mask();
                if taint.bits != 0 || taint.is_defined() {
                    carried.push(Carried { lane, part, taint });
                }
            }
        }
        carried
    }

    #[cold]
    pub(super) fn receive_taints(
        &mut self,
        warp: &mut Warp,
        path: &Path,
        op: &MemoryOp,
        incoming: Vec<Carried>,
    ) {
        for Carried { lane, part, taint } in incoming {
            match &op.action {
                Action::Load(to) => {
                    if let Some(to) = to[part] {
                        warp.marks.set(path.frame.row(to), lane, taint);
                    }
                }
                Action::Atomic { to, kind: Update::Exchange, .. } => {
                    warp.marks.set(path.frame.row(*to), lane, taint)
                }
                // An atomic on a byte is made from one on its word, whose other bytes may be unwritten.
                _ if taint.bits & op.ty.mask() != op.ty.mask() => {}
                _ => self.checks.log.add_use(
                    taint.origin,
                    Use::Update,
                    self.here(warp, path, lane),
                    1 << lane,
                ),
            }
        }
    }
}

/// The taints that a load or an atomic is about to read.
#[inline]
pub fn incoming_taints(
    storage: &Storage,
    access: &Access,
    places: &Row,
    op: &MemoryOp,
    departure: Option<Position>,
) -> Vec<Carried> {
    let written = storage.written.as_deref().filter(|written| !written.is_complete());
    let stains = storage.stains.as_deref().filter(|stains| !stains.is_empty());
    let mut carried = Vec::new();
    if written.is_none() && stains.is_none() {
        return carried;
    }
    for part in lanes::each(access.used.into()) {
        for lane in lanes::each(access.valid) {
            let place = places[lane] as usize + part * access.element;
            let mut taint = stains.and_then(|stains| stains.get(place, access.element));
            if let Some(written) = written
                && written.holes(place, access.element) != 0
            {
                let fresh =
                    unwritten(written, access, lane, places[lane] as usize, part, departure);
                let stain = taint.filter(|taint| !taint.is_defined()).unwrap_or(fresh);
                taint = Some(Taint { bits: stain.bits | fresh.bits, ..stain });
            }
            if let Some(taint) = taint {
                let bits = op.ty.extend(taint.bits);
                carried.push(Carried { lane, part, taint: Taint { bits, ..taint } });
            }
        }
    }
    carried
}

/// `start` is where the lane's whole access starts.
#[cold]
fn unwritten(
    written: &Written,
    access: &Access,
    lane: usize,
    start: usize,
    part: usize,
    departure: Option<Position>,
) -> Taint {
    let skipped = part * access.element;
    let holes = written.holes(start + skipped, access.element) as u32;
    let is_partly_written =
        (written.holes(start, access.width).count_ones() as usize) < access.width;
    let touch = access.touch(lane);
    // A struct may be copied whole while a field that nobody will read is uninitialised.
    let is_unused_field =
        access.is_copy && matches!(access.region, Region::Local(_)) && !written.is_untouched();
    let origin = Origin {
        cause: Cause::Unwritten,
        touch: Touch { offset: touch.offset + skipped as i64, width: access.element, ..touch },
        was_untouched: written.is_untouched(),
        is_a_sum: false,
        may_be_padding: is_partly_written
            || is_unused_field
            || written.is_padding_at(start + skipped),
        departure: departure.filter(|_| matches!(access.region, Region::Shared(_))),
    };
    Taint {
        bits: lanes::each(holes).map(|byte| 0xff << (8 * byte)).sum(),
        is_computed: false,
        origin,
    }
}

#[inline]
pub fn mark_written(storage: &mut Storage, access: &Access, places: &Row) {
    if let Some(stains) = storage.stains.as_mut().filter(|stains| !stains.is_empty()) {
        for lane in lanes::each(access.valid) {
            stains.remove(places[lane] as usize, access.width);
        }
    }
    let Some(written) = storage.written.as_mut().filter(|written| !written.is_complete()) else {
        return;
    };
    let mut remaining = access.valid;
    while remaining != 0 {
        let (first, count) =
            (lanes::first(remaining), lanes::run_length(places, remaining, access.width as u64));
        written.store(places[first] as usize, access.element, count * access.width);
        remaining &= !(lanes::ALL >> (32 - count) << first);
    }
}

/// Returns the causes of the marks that have reached global memory.
#[cold]
pub fn store_taints(
    storage: &mut Storage,
    access: &Access,
    places: &Row,
    outgoing: &[Carried],
    log: &mut Log,
) -> Vec<Cause> {
    let mut undefined_bits = [0; 32];
    for carried in outgoing {
        undefined_bits[carried.lane] += carried.taint.bits.count_ones() as usize;
    }
    let is_store = access.kind == AccessKind::Write;
    let mut causes = Vec::new();
    for &Carried { lane, part, taint } in
        outgoing.iter().filter(|carried| access.valid >> carried.lane & 1 != 0)
    {
        let place = places[lane] as usize + part * access.element;
        let is_partly_defined = undefined_bits[lane] < 8 * access.width;
        let user = access.touch(lane);
        if let Some(stains) = storage.stains.as_mut().filter(|_| is_store) {
            stains.add(place, access.element, taint);
        } else if is_store && is_padding(&taint, is_partly_defined, &user) {
            // What was never written stays so. An unset field has always counted as written.
            if let Some(written) =
                storage.written.as_mut().filter(|_| taint.origin.cause == Cause::Unwritten)
            {
                (written.may_have_padding, written.has_copied_gaps) = (true, true);
                for byte in
                    (0..access.element).filter(|byte| taint.bits >> (8 * byte) & 0xff == 0xff)
                {
                    written.fill(place + byte..place + byte + 1, false);
                }
            }
        } else {
            causes.push(taint.origin.cause);
            log.add_use(taint.origin, Use::Result, user, 1 << lane);
        }
    }
    causes
}

fn is_padding(taint: &Taint, is_partly_defined: bool, store: &Touch) -> bool {
    let Origin { cause, touch, may_be_padding, .. } = taint.origin;
    // Setting a bit field writes its neighbours back as they were.
    let is_written_back = (touch.region, touch.offset) == (store.region, store.offset);
    let is_copied_along = is_partly_defined && !taint.is_computed;
    match cause {
        Cause::Unwritten if may_be_padding => is_partly_defined || !taint.is_computed,
        Cause::Unwritten => {
            is_copied_along && (is_written_back || matches!(touch.region, Region::Local(_)))
        }
        Cause::Unset => is_copied_along,
        _ => false,
    }
}

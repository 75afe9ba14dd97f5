//! A kernel's call of `printf`, and whether its format fits its arguments.

use super::Machine;
use super::printf::{self, Wanted};
use super::warp::{LocalStore, Path, Warp};
use crate::checks::{AccessKind, Problem, Region, Use};
use crate::help::Help;
use crate::memory::address;
use crate::program::Register;
use crate::{card, lanes};

impl Machine<'_, '_> {
    pub(super) fn print(
        &mut self,
        warp: &mut Warp,
        path: &Path,
        arguments: [Register; 2],
        result: Option<Register>,
    ) {
        let mut counts = [0; 32];
        for lane in lanes::each(path.lanes) {
            // A GPU's buffer is finite too. Without a limit, an endless loop would fill the memory.
            if self.printed.len() >= card::PRINTF_BYTES {
                break;
            }
            let [format, values] = arguments.map(|register| warp.row(path.frame, register)[lane]);
            let (text, wanted) =
                printf::format(|at| self.peek(warp, path, lane, at), format, values);
            let stores = Vec::from_iter(
                warp.local_stores.iter().copied().filter(|store| store.lanes >> lane & 1 != 0),
            );
            self.check_arguments(warp, path, lane, values, &wanted, &stores);
            counts[lane] = wanted.len() as u64;
            self.spent += text.len() as u64;
            self.printed.extend(text);
            if self.printed.len() >= card::PRINTF_BYTES {
                self.printed
                    .extend(b"\n[the simulator keeps only the first 8 MiB that a launch prints]\n");
            }
        }
        // The two arms of a branch may share the stores of their arguments.
        warp.local_stores.iter_mut().for_each(|store| store.lanes &= !path.lanes);
        if let Some(result) = result {
            warp.write(path.frame, result, &counts, path.lanes);
        }
    }

    /// The compiler has just stored the arguments side by side in local memory, at `values`.
    fn check_arguments(
        &mut self,
        warp: &Warp,
        path: &Path,
        lane: usize,
        values: u64,
        wanted: &[Wanted],
        stores: &[LocalStore],
    ) {
        let target = self.spaces.target(path, &mut [values; 32], 1);
        let is_local = matches!(target.region, Region::Local(_));
        if !is_local && values != 0 {
            return;
        }
        let user = self.here(warp, path, lane);
        for field in wanted {
            let in_list = address::as_index(field.address.wrapping_sub(target.base));
            let offset = target.start.wrapping_add(in_list);
            let is_in_list = is_local && in_list < target.len;
            let store = stores.iter().find(|store| is_in_list && store.offset == offset);
            if store.is_some()
                && let Some(taint) =
                    warp.locals.pad.stains.get(warp.locals.place(lane, offset), field.bytes)
                && !taint.is_defined()
            {
                self.checks.log.add_use(taint.origin, Use::Print, user, 1 << lane);
            }
            // Two constants may have been stored as one.
            let is_merged = stores.iter().any(|store| {
                store.is_literal && store.offset + 4 == offset && store.ty.bytes() == 8
            });
            if let Some((complaint, help)) =
                complaint(field, store).filter(|_| store.is_some() || !is_merged)
            {
                let at =
                    crate::checks::Position { site: user.site, thread: user.thread, threads: 1 };
                self.checks.log.add_message(
                    Problem::PrintFormat,
                    at,
                    1 << lane,
                    complaint,
                    Some(help),
                );
                return;
            }
        }
    }

    /// Reads one byte, unseen by the checks.
    pub(super) fn peek(
        &mut self,
        warp: &mut Warp,
        path: &Path,
        lane: usize,
        address: u64,
    ) -> Option<u8> {
        let target = self.spaces.target(path, &mut [address; 32], 1);
        let mut place = Some(address::as_index(address.wrapping_sub(target.base)))
            .filter(|&offset| offset < target.len)?;
        if let Region::Local(_) = target.region {
            place = warp.locals.place(lane, target.start + place);
        }
        let storage = self.spaces.storage(target.region, AccessKind::Read, &mut warp.locals)?;
        storage.bytes.get(place).copied()
    }
}

/// What is wrong, and what to do.
fn complaint(field: &Wanted, given: Option<&LocalStore>) -> Option<(String, Help)> {
    let text = &field.text;
    if !field.is_supported {
        let deed = format!("uses `{text}`, which a GPU's `printf` does not know");
        return Some((deed, Help::UnknownFormat));
    }
    let Some(given) = given else {
        return Some((format!("has no argument that fits `{text}`"), Help::MissingFormatArgument));
    };
    let (what, formats) = match given.ty.bytes() {
        _ if given.ty.is_float() && field.is_float => return None,
        _ if given.ty.is_float() => ("a floating-point number", "`%f` or `%g`"),
        bytes if bytes == field.bytes || given.is_literal && bytes > field.bytes => return None,
        4 => ("a 4-byte integer", "`%d` or `%u`"),
        8 => (
            "8 bytes",
            "`%lld` or `%llu` for a `size_t` or a `long long`, `%p` for a pointer and `%f` for a `float`",
        ),
        _ => return None,
    };
    Some((format!("passes {what} for `{text}`"), Help::OtherFormat(formats)))
}

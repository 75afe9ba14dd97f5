//! The words for an undefined value: where it came from, and what it went on to decide.

use super::{Finding, FindingKind, Reporter, Site};
use crate::checks::{Cause, Entry, Origin, Region, Touch, Use};

impl Reporter<'_> {
    pub(super) fn undefined(&self, entry: &Entry) -> Finding {
        let (origin, how) = entry.undefined.expect("the log keeps an undefined value's origin");
        let mut finding = self.explain_origin(&origin);
        if self.are_on_one_line(origin.touch.site, entry.touch.site) {
            finding.notes.push(format!("the value {}", self.fate(how, &entry.touch)));
        } else {
            let text = format!("the value {}", self.fate(how, &entry.touch));
            finding
                .sites
                .push(Site { text, ..self.site(entry.touch.site, entry.touch.thread, "") });
        }
        if let Some(departure) = origin.departure.filter(|_| !origin.was_untouched) {
            finding.sites.push(self.site(
                departure.site,
                departure.thread,
                "has left the kernel here",
            ));
        }
        finding
    }

    fn explain_origin(&self, origin: &Origin) -> Finding {
        let touch = &origin.touch;
        let (kind, what, deed, help) = match origin.cause {
            Cause::Unwritten => (
                FindingKind::UnwrittenRead,
                "read of unwritten memory",
                format!("{}, which nothing has written", self.action(touch)),
                unwritten_help(origin),
            ),
            Cause::Unset => (
                FindingKind::UnsetValue,
                "use of an unset variable",
                "uses a variable that has not been given a value".into(),
                "C++ does not start a variable at zero: set it where it is declared, as in `float sum = 0.0f;`",
            ),
            Cause::AbsentLane => (
                FindingKind::UnsetValue,
                "shuffle from an absent lane",
                format!("takes a value from lane {}, which is not in the shuffle", touch.offset),
                if origin.departure.is_some() {
                    "keep spare threads in the shuffle, with a value that changes nothing: `i < n ? a[i] : 0`"
                } else {
                    "give the block a multiple of 32 threads and let every lane of the mask make the call, or ignore what comes from other lanes"
                },
            ),
            Cause::DivisionByZero => (
                FindingKind::DivisionByZero,
                "integer division by zero",
                "divides by zero".into(),
                "a GPU does not stop, and gives a meaningless number: test the divisor first",
            ),
            Cause::NotANumber => (
                FindingKind::NotANumber,
                "a NaN is made",
                "makes a NaN from numbers".into(),
                "look for 0 / 0, for an infinity from an overflow, and for the root or logarithm of a number below zero",
            ),
        };
        self.finding(kind, what, vec![self.access_site(touch, &deed)], help)
    }

    /// What follows "the value".
    fn fate(&self, how: Use, user: &Touch) -> String {
        match how {
            Use::Branch => "decides a branch".into(),
            Use::Address => "decides an address".into(),
            Use::Result => format!("reaches {}", self.elements(user)),
            Use::Update => "is what an atomic update starts from".into(),
            Use::Print => "is printed".into(),
        }
    }
}

fn unwritten_help(origin: &Origin) -> &'static str {
    match origin.touch.region {
        Region::Shared(_) if origin.departure.is_some() && !origin.was_untouched => {
            "a thread that returns early does not load its part: let every thread write its element, 0 if it has no data, and guard only the accesses to global memory"
        }
        Region::Shared(_) if !origin.was_untouched => {
            "other elements of the array are written, but not this one: guard the read, or give every element a value before the `__syncthreads()`"
        }
        Region::Shared(_) => {
            "shared memory starts with leftovers: write each element, then `__syncthreads()`, then read"
        }
        Region::Local(_) => {
            "a local array starts with leftovers: set each element before you read it, or clear it with `= {}` where it is declared"
        }
        _ if origin.was_untouched => {
            "`alloc` leaves memory as it was: copy to the buffer first, or make it with `alloc_zeros`"
        }
        _ => {
            "other parts of the buffer are written, so check the index, such as the distance between rows, and that the upload or the earlier launch covered this element"
        }
    }
}

//! The words for an undefined value: where it came from, and what it went on to decide.

use super::{Finding, FindingKind, Reporter, Site};
use crate::checks::{Cause, Entry, Origin, Region, Touch, Use};
use crate::help::Help;
use crate::program::{Action, Op, Pc};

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
                "read of uninitialised memory",
                format!("{}, which is uninitialised", self.action(touch)),
                self.unwritten_help(origin),
            ),
            Cause::Unset => (
                FindingKind::UnsetValue,
                "use of an uninitialised variable",
                "uses a variable that has not been given a value".into(),
                Help::SetTheVariable,
            ),
            Cause::AbsentLane => (
                FindingKind::UnsetValue,
                "shuffle from an absent lane",
                format!("takes a value from lane {}, which is not in the shuffle", touch.offset),
                if origin.departure.is_some() { Help::KeepSpareLanes } else { Help::WholeWarps },
            ),
            Cause::DivisionByZero => (
                FindingKind::DivisionByZero,
                "integer division by zero",
                "divides by zero".into(),
                Help::TestTheDivisor,
            ),
            Cause::NotANumber => (
                FindingKind::NotANumber,
                "a NaN is made",
                "makes a NaN from numbers".into(),
                Help::FindTheNan,
            ),
            Cause::Overflow => (
                FindingKind::Overflow,
                "overflow to infinity",
                "makes an infinity from finite numbers".into(),
                Help::WiderFloat,
            ),
            Cause::UnfinishedCopy => (
                FindingKind::UnwrittenRead,
                "read before an asynchronous copy has finished",
                "starts the copy".into(),
                Help::WaitForTheCopy,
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

    fn unwritten_help(&self, origin: &Origin) -> Help {
        match origin.touch.region {
            Region::Shared(_) if origin.departure.is_some() && !origin.was_untouched => {
                Help::LoadBeforeReturning
            }
            Region::Shared(_) if origin.was_untouched => Help::SharedNeverWritten,
            Region::Shared(_) if self.updates_in_place(origin.touch.site) => {
                Help::ClearBeforeUpdating
            }
            Region::Shared(_) => Help::SharedPartlyWritten,
            Region::Local(_) => Help::LocalNeverWritten,
            _ if origin.was_untouched => Help::BufferNeverWritten,
            _ => Help::BufferPartlyWritten,
        }
    }

    /// Whether the line stores to the address that it has loaded from, as `+=` does.
    fn updates_in_place(&self, load: Pc) -> bool {
        let Op::Memory(read) = &self.program.code[load as usize].op else { return false };
        self.program.code_of(self.program.function_at(load)).any(|(pc, instruction)| {
            let Op::Memory(write) = &instruction.op else { return false };
            matches!(write.action, Action::Store { .. })
                && (write.base, write.offset) == (read.base, read.offset)
                && self.are_on_one_line(load, pc)
        })
    }
}

//! The words for an access, and for one through a pointer that cannot be used.

use super::{Access, Finding, FindingKind, Reporter, Site};
use crate::checks::{AccessKind, Cause, Entry, Problem, Region, Touch};
use crate::help::Help;
use crate::memory::address::{self, Window};
use crate::target::Target;
use crate::{Caller, names};

impl Reporter<'_> {
    pub(super) fn misaligned(&self, touch: &Touch) -> Finding {
        let (verb, buffer) = (verb(touch.kind), self.name(touch.region));
        let deed = format!("{verb} {} bytes at byte {} of {buffer}", touch.width, touch.offset);
        self.finding(
            FindingKind::Misaligned,
            &format!("misaligned {}", noun(touch.kind)),
            vec![self.access_site(touch, &deed)],
            Help::Align,
        )
    }

    pub(super) fn freed(&self, touch: &Touch) -> Finding {
        let deed = format!("{}, which has been freed", self.action(touch));
        self.finding(
            FindingKind::UseAfterFree,
            &format!("{} of freed memory", noun(touch.kind)),
            vec![self.access_site(touch, &deed)],
            Help::KeepAlive,
        )
    }

    /// A host address differs from run to run, and a report must not, so none is shown.
    pub(super) fn wild_pointer(&self, touch: &Touch) -> Finding {
        let (sort, help) = diagnose_pointer(touch.offset as u64, self.job.launch.caller);
        let deed = format!("{} through {sort}", verb(touch.kind));
        self.finding(
            FindingKind::InvalidPointer,
            &format!("{} through {sort}", noun(touch.kind)),
            vec![self.access_site(touch, &deed)],
            help,
        )
    }

    pub(super) fn read_only(&self, touch: &Touch) -> Finding {
        let deed = format!("{}, which is constant", self.action(touch));
        self.finding(
            FindingKind::InvalidPointer,
            "write to read-only memory",
            vec![self.access_site(touch, &deed)],
            Help::ConstantIsReadOnly,
        )
    }

    pub(super) fn access_site(&self, touch: &Touch, deed: &str) -> Site {
        let access = (touch.region != Region::Nowhere).then(|| self.access(touch));
        Site { access, ..self.site(touch.site, touch.thread, deed) }
    }

    /// "reads element 3 of `a`"
    pub(super) fn action(&self, touch: &Touch) -> String {
        format!("{} {}", verb(touch.kind), self.elements(touch))
    }

    /// "element 3 of `a`"
    pub(super) fn elements(&self, touch: &Touch) -> String {
        let Access { elements, buffer, .. } = self.access(touch);
        let (first, last) = (elements.start, elements.end - 1);
        match touch.region {
            Region::Shared(index) if self.program.shared[index].is_piece => {
                format!("an element of {buffer}")
            }
            _ if first >= last => format!("element {first} of {buffer}"),
            _ => format!("elements {first} to {last} of {buffer}"),
        }
    }

    fn access(&self, touch: &Touch) -> Access {
        let first = touch.offset.div_euclid(touch.element as i64);
        let count = (touch.width / touch.element) as i64;
        Access {
            kind: touch.kind,
            target: self.target(touch.region),
            buffer: self.name(touch.region),
            element_bytes: touch.element,
            len: touch.len / touch.element,
            offset: touch.offset,
            elements: first..first.saturating_add(count),
        }
    }

    fn target(&self, region: Region) -> Option<Target> {
        match region {
            Region::Global(base) | Region::Freed(base) => {
                let variables = &self.job.instance.variables;
                if let Some(index) = variables.iter().position(|&variable| variable == base) {
                    let name = names::short_name(&self.program.globals[index].name);
                    return Some(Target::Variable(name));
                }
                self.job.argument_for(base, self.memory).map(Target::Argument)
            }
            Region::Shared(index) => {
                Some(Target::Shared(self.program.shared_name(index, self.job.kernel).into()))
            }
            Region::View(index) => Some(Target::Argument(index)),
            Region::Argument(index) => Some(Target::Struct(index)),
            Region::Local(_) => Some(Target::Local),
            Region::Nowhere => None,
        }
    }

    /// Notes the other buffers that the same cause reaches.
    pub(super) fn add_other_buffers(&self, finding: &mut Finding, cause: &[&Entry]) {
        const MOST: usize = 4;
        let at_fault = |entry: &Entry| match entry.problem {
            Problem::Undefined(Cause::Unwritten) => entry.earlier,
            Problem::Undefined(_) => None,
            _ => Some(entry.touch),
        };
        let Some(first) = at_fault(cause[0]) else { return };
        let mut seen = vec![(self.name(first.region), first.kind)];
        let mut actions = Vec::new();
        let mut who = "the same thread";
        for touch in cause.iter().filter_map(|entry| at_fault(entry)) {
            let key = (self.name(touch.region), touch.kind);
            if !seen.contains(&key) && touch.region != Region::Nowhere && actions.len() < MOST {
                seen.push(key);
                finding.also.push(self.access(&touch));
                actions.push(self.action(&touch));
                if touch.thread != first.thread {
                    who = "in the same way, the kernel";
                }
            }
        }
        if !actions.is_empty() {
            finding.notes.push(format!("{who} also {}", actions.join(" and ")));
        }
    }
}

pub(super) fn noun(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "read",
        AccessKind::Write => "write",
        AccessKind::Atomic => "atomic write",
    }
}

pub(super) fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "reads",
        AccessKind::Write => "writes",
        AccessKind::Atomic => "atomically updates",
    }
}

fn diagnose_pointer(address: u64, caller: Caller) -> (&'static str, Help) {
    // Elsewhere a low address is more likely a number in a pointer's place. C++ would refuse that.
    let host_addresses = if caller == Caller::Cpp { 1 << 20 } else { 1 << 32 }..1 << 48;
    match address::window(address) {
        Window::Local => ("a dangling pointer", Help::DanglingLocal),
        Window::Shared => ("a wild pointer", Help::WildSharedIndex),
        _ if address < 4096 => ("a null pointer", Help::NullPointer),
        _ if host_addresses.contains(&address) => ("a host pointer", Help::HostPointer),
        _ => ("a wild pointer", Help::WildPointer),
    }
}

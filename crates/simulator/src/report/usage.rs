//! The words for what a kernel does with CUDA's own features: asserts, barriers and printing.

use super::{Finding, FindingKind, Reporter, Site};
use crate::checks::Entry;
use crate::help::Help;

impl Reporter<'_> {
    pub(super) fn failed_assertion(&self, entry: &Entry) -> Finding {
        if self.job.kernel.is_rust {
            // `assert_eq!` puts its two values on lines of their own.
            let (first, rest) = entry.message.split_once('\n').unwrap_or((&entry.message, ""));
            let sites = self.only_site(entry, &format!("panics: {first}"));
            let help = panic_help(first);
            let notes = rest.lines().map(|line| line.trim().into()).collect();
            return Finding {
                notes,
                ..self.finding(FindingKind::AssertionFailed, "panic", sites, help)
            };
        }
        self.finding(
            FindingKind::AssertionFailed,
            "assertion failed",
            self.only_site(entry, &format!("finds `{}` false", entry.message)),
            Help::PrintBeforeAssert,
        )
    }

    pub(super) fn trap(&self, entry: &Entry) -> Finding {
        self.finding(FindingKind::Trap, "trap", self.only_site(entry, "traps"), Help::Trap)
    }

    pub(super) fn skipped_barrier(&self, entry: &Entry) -> Finding {
        self.finding(
            FindingKind::SkippedBarrier,
            "barrier inside a branch",
            self.only_site(entry, "skips this barrier, while others wait at it"),
            Help::BarrierOutOfBranch,
        )
    }

    pub(super) fn print_format(&self, entry: &Entry) -> Finding {
        let help = entry.help.clone().expect("the log keeps the help for a format");
        self.finding(
            FindingKind::PrintFormat,
            "a `printf` format does not fit",
            self.only_site(entry, &entry.message),
            help,
        )
    }

    /// A warning if the kernel has two names for its one dynamic shared array.
    pub(super) fn aliased_shared(&self) -> Option<Finding> {
        let names = &self.program.functions[self.job.kernel.function].dynamic_names;
        let [(first, first_use), (second, second_use), ..] = &names[..] else { return None };
        let site = |pc, text| Site { text, ..self.site(pc, 0, "") };
        let sites = vec![
            site(*second_use, format!("`{second}` starts at the same address as `{first}`")),
            site(*first_use, format!("`{first}` is used here")),
        ];
        let help = Help::OneDynamicArray { first: first.clone(), second: second.clone() };
        let finding =
            self.finding(FindingKind::AliasedShared, "two `extern __shared__` arrays", sites, help);
        Some(Finding { is_warning: true, ..finding })
    }

    pub(super) fn overwritten(&self, entry: &Entry) -> Finding {
        let (read, write) = (entry.touch, entry.earlier.unwrap_or(entry.touch));
        let names = &self.program.functions[self.job.kernel.function].dynamic_names;
        let name = |site| {
            let alias = self.address_lineage(site).alias().unwrap_or_default();
            names[alias.checked_ilog2().map_or(0, |index| index as usize + 1)].0.clone()
        };
        let (lost, other) = (name(read.site), name(write.site));
        let element = read.offset / read.element as i64;
        let sites = vec![
            self.site(read.site, read.thread, &format!("reads element {element} of `{lost}`")),
            self.site(write.site, write.thread, &format!("has overwritten it through `{other}`")),
        ];
        let help = Help::OneDynamicArray { first: names[0].0.clone(), second: names[1].0.clone() };
        self.finding(
            FindingKind::AliasedShared,
            "two `extern __shared__` arrays overwrite each other",
            sites,
            help,
        )
    }

    pub(super) fn unfilled_constant(&self, entry: &Entry) -> Finding {
        let deed = format!("{}, which is still zero", self.action(&entry.touch));
        let sites = vec![self.access_site(&entry.touch, &deed)];
        self.finding(
            FindingKind::UnfilledConstant,
            "read of a `__constant__` variable that nothing has filled",
            sites,
            Help::FillTheConstant,
        )
    }

    fn only_site(&self, entry: &Entry, deed: &str) -> Vec<Site> {
        vec![self.site(entry.touch.site, entry.touch.thread, deed)]
    }
}

/// A panic's message is all that `core` hands over.
fn panic_help(message: &str) -> Help {
    if message.contains("index is 1844674") {
        Help::UnsignedBelowZero
    } else if message.starts_with("index out of bounds") {
        Help::CheckedIndex
    } else if message.starts_with("attempt to shift") {
        Help::ShiftInRange
    } else if message.starts_with("attempt to") && message.ends_with("with overflow") {
        Help::WiderInteger
    } else {
        Help::PrintBeforeAssert
    }
}

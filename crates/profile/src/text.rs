//! A profile as text: the lines that did something, each with its counts, and then the totals.

use std::fmt;

use crate::advice::{Advice, Cost};
use crate::counts::{Counts, ratio};
use crate::profile::{LineProfile, Profile};
use crate::words::{commas, counted, printable, rounded, wrapped};

const HELP_WIDTH: usize = 76;
/// A branch that idles fewer of the kernel's lanes than this is not shown.
const SHOWN_IDLE_SHARE: f64 = 0.01;

/// One line of the text, for a notebook or a page that marks the costly ones in its own way.
pub struct Row {
    /// Without its line break.
    pub text: String,
    /// Whether it belongs to a piece of advice.
    pub is_costly: bool,
}

/// A kind of work, and how much of it there was.
struct Note {
    label: &'static str,
    amount: String,
    cost: Option<Cost>,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.rows().into_iter().map(|row| row.text).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl Profile {
    #[doc(hidden)]
    pub fn rows(&self) -> Vec<Row> {
        let mut page = Page::default();
        let launches = counted(self.launches, "launch");
        let threads = counted(self.threads, "thread");
        page.plain(format!("profile: `{}`, {launches}, {threads}", self.kernel));

        let advice = self.advice();
        let total = self.total();
        let mut file = "";
        for (index, line) in self.lines.iter().enumerate() {
            let own = Vec::from_iter(advice.iter().filter(|advice| advice.line == Some(index)));
            let notes = notes_on_line(&line.counts, &total);
            if notes.is_empty() {
                continue;
            }
            if line.file != file {
                file = &line.file;
                page.plain(format!("    --> {file}"));
            }
            page.line(line, &notes, &own);
        }

        page.plain("  in all".into());
        for note in self.notes_on_kernel(&total) {
            page.plain(format!("         {:<16}{}", note.label, note.amount));
        }
        for advice in advice.iter().filter(|advice| advice.line.is_none()) {
            page.help(advice);
        }
        page.0
    }

    fn notes_on_kernel(&self, total: &Counts) -> Vec<Note> {
        let note = |label, amount| Note { label, amount, cost: None };
        let mut notes = notes_on_work(total);
        notes.push(note("active lanes", format!("{:.1} of 32", total.mean_active_lanes())));
        let read = commas(self.distinct_bytes_read);
        let written = commas(self.distinct_bytes_written);
        notes.push(note("distinct bytes", format!("{read} read, {written} written")));
        if total.operations() > 0 && total.sectors() > 0 {
            let distinct = rounded(self.intensity());
            let requested = rounded(self.intensity_as_requested());
            let amount = format!("{distinct} operations a distinct byte, {requested} as requested");
            notes.push(note("intensity", amount));
        }
        notes
    }
}

#[derive(Default)]
struct Page(Vec<Row>);

impl Page {
    fn add(&mut self, text: &str, is_costly: bool) {
        self.0.push(Row { text: printable(text.trim_end()), is_costly });
    }

    fn plain(&mut self, text: String) {
        self.add(&text, false);
    }

    fn line(&mut self, line: &LineProfile, notes: &[Note], advice: &[&Advice]) {
        let is_costly = !advice.is_empty();
        let mark = if is_costly { '>' } else { ' ' };
        let source = match line.number {
            Some(number) => format!("{mark}{number:>4} | {}", line.text.trim()),
            None => format!("{mark}     | (code without a line number)"),
        };
        self.add(&source, is_costly);
        for note in notes {
            let is_costly = advice.iter().any(|advice| Some(advice.cost) == note.cost);
            let mark = if is_costly { '!' } else { ' ' };
            self.add(&format!("      |{mark} {:<16}{}", note.label, note.amount), is_costly);
        }
        for advice in advice {
            self.help(advice);
        }
    }

    fn help(&mut self, advice: &Advice) {
        let mut lead = "      = help: ";
        for text in wrapped(&advice.help, HELP_WIDTH) {
            self.add(&format!("{lead}{text}"), true);
            lead = "              ";
        }
    }
}

fn notes_on_line(counts: &Counts, total: &Counts) -> Vec<Note> {
    let mut notes = notes_on_work(counts);
    let idle_share = ratio(counts.idle_lanes, 32 * total.instructions);
    if idle_share >= SHOWN_IDLE_SHARE {
        let amount = format!(
            "{} of {} divide a warp, and idle {:.0}% of all lanes",
            commas(counts.divergent_branches),
            commas(counts.branches),
            100.0 * idle_share
        );
        notes.push(Note { label: "branches", amount, cost: Some(Cost::Divergence) });
    }
    if !notes.is_empty() && counts.mean_active_lanes() < 31.0 {
        let amount = format!("{:.1} of 32", counts.mean_active_lanes());
        notes.push(Note { label: "active lanes", amount, cost: None });
    }
    notes
}

fn notes_on_work(counts: &Counts) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut note = |label, happened: u64, amount: String, cost| {
        if happened > 0 {
            notes.push(Note { label, amount, cost });
        }
    };

    let requests = counts.global_load_requests;
    let amount = sectors(requests, counts.global_load_sectors, counts.global_load_ideal_sectors);
    note("global loads", requests, amount, Some(Cost::UncoalescedLoads));

    let requests = counts.global_store_requests;
    let amount = sectors(requests, counts.global_store_sectors, counts.global_store_ideal_sectors);
    note("global stores", requests, amount, Some(Cost::UncoalescedStores));

    for (label, requests, conflicts) in [
        ("shared loads", counts.shared_load_requests, counts.shared_load_conflicts),
        ("shared stores", counts.shared_store_requests, counts.shared_store_conflicts),
    ] {
        let amount =
            format!("{}, {}", counted(requests, "request"), counted(conflicts, "bank conflict"));
        note(label, requests, amount, (conflicts > 0).then_some(Cost::BankConflicts));
    }

    let loaded = counted(counts.local_load_bytes, "byte");
    let amount = format!("{loaded} loaded, {} stored", commas(counts.local_store_bytes));
    note("local memory", counts.local_requests, amount, Some(Cost::LocalMemory));

    let atomics = counts.global_atomics + counts.shared_atomics;
    let busiest = commas(counts.atomics_on_one_address);
    let amount = format!("{}, at most {busiest} on one address", commas(atomics));
    note("atomics", atomics, amount, Some(Cost::ContendedAtomics));

    let (floats, doubles) = (counts.f32_operations, counts.f64_operations);
    note("f32 operations", floats, commas(floats), None);
    note("f64 operations", doubles, commas(doubles), Some(Cost::StrayDouble));
    notes
}

fn sectors(requests: u64, sectors: u64, ideal: u64) -> String {
    format!(
        "{}, {}: {} a request, ideally {}",
        counted(requests, "request"),
        counted(sectors, "sector"),
        rounded(ratio(sectors, requests)),
        rounded(ratio(ideal, requests))
    )
}

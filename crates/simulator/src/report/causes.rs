//! Groups the log's entries by their likely cause, so that one mistake gives one report.

use crate::checks::{Cause, Entry, Problem};
use crate::program::{Pc, Program, Rule};

/// Each group starts with the error that happened first or, if it has none, the warning.
pub fn group<'a>(entries: &'a [Entry], program: &Program) -> Vec<Vec<&'a Entry>> {
    let mut causes = Vec::new();
    let mut has_broken_a_rule = false;
    for (index, entry) in entries.iter().enumerate() {
        let breaks_a_rule = matches!(entry.problem, Problem::Broken(_));
        // After undefined behaviour, anything else may be its result.
        let is_a_result = has_broken_a_rule && !breaks_a_rule
            || follows_from_a_race(entry, entries, program)
            || follows_from_a_fault(entry, &entries[..index]);
        if !is_a_result && !leaves_its_array(entry, entries, program) {
            causes.push(entry);
            has_broken_a_rule |= breaks_a_rule;
        }
    }
    let causes = || causes.iter().copied();
    let errors = causes().filter(|entry| !entry.problem.is_warning());
    let warnings = causes().filter(|entry| entry.problem.is_warning());
    let mut groups: Vec<Vec<&Entry>> = Vec::new();
    for entry in errors.chain(warnings) {
        let is_related = |other: &&Entry| share_a_cause(entry, other, program);
        match groups.iter_mut().find(|group| group.iter().any(is_related)) {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    groups
}

/// Without line information, each instruction is a line of its own.
pub fn line_of(program: &Program, pc: Pc) -> (u32, u32) {
    let place = program.code[pc as usize].place;
    if place.line == 0 { (u32::MAX, place.ptx_line) } else { (place.file, place.line) }
}

fn share_a_cause(a: &Entry, b: &Entry, program: &Program) -> bool {
    let lines = |entry: &Entry| {
        [entry.touch, entry.earlier.unwrap_or(entry.touch)]
            .map(|touch| line_of(program, touch.site))
    };
    let share_a_line = lines(a).iter().any(|line| lines(b).contains(line));
    let same_threads = (a.touch.thread, a.threads) == (b.touch.thread, b.threads);
    match (a.problem, b.problem) {
        (first, second) if first.is_race() && second.is_race() => share_a_line,
        (Problem::ReadOutsideView, Problem::WriteOutsideView | Problem::PastEnd) => {
            share_a_line || same_threads
        }
        (Problem::PrintFormat, _) => a.problem == b.problem && share_a_line,
        _ => a.problem == b.problem && (share_a_line || same_threads),
    }
}

/// A read that comes too early finds nothing written yet. The race is the cause.
fn follows_from_a_race(entry: &Entry, entries: &[Entry], program: &Program) -> bool {
    let (Problem::Undefined(Cause::Unwritten), Some(read)) = (entry.problem, entry.earlier) else {
        return false;
    };
    entries.iter().filter(|race| race.problem == Problem::Race).any(|race| {
        race.earlier.is_some_and(|earlier| {
            earlier.region == read.region
                && earlier.site != race.touch.site
                && line_of(program, earlier.site) == line_of(program, read.site)
        })
    })
}

/// Such an index is followed by an access out of bounds, whose report says more.
fn leaves_its_array(entry: &Entry, entries: &[Entry], program: &Program) -> bool {
    let is_its_access = |access: &Entry| {
        matches!(access.problem, Problem::BeforeStart | Problem::PastEnd)
            && access.touch.thread == entry.touch.thread
            && line_of(program, access.touch.site) == line_of(program, entry.touch.site)
    };
    matches!(entry.problem, Problem::Broken(Rule::Index | Rule::Address))
        && entries.iter().any(is_its_access)
}

/// A refused read gives zero, which a thread may then divide by, or store as others do.
fn follows_from_a_fault(entry: &Entry, before: &[Entry]) -> bool {
    use Problem::*;
    let is_refused = |earlier: &Entry| {
        matches!(earlier.problem, BeforeStart | PastEnd | Misaligned | Freed | WildPointer)
    };
    let is_sensitive = matches!(
        entry.problem,
        Undefined(Cause::DivisionByZero | Cause::NotANumber) | SameValue | Broken(_)
    );
    is_sensitive && before.iter().any(is_refused)
}

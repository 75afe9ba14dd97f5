//! What a reader needs to see why a value is wrong: the case's numbers, and what the kernel printed.

use first_kernel_words::{counted, visible};

use super::case::Case;
use crate::buffer::Buffer;
use crate::description::Contents;

const MOST_VALUES: usize = 10;
const MOST_PRINTED_LINES: usize = 40;

/// A row for each input, and two for the buffer whose `element` is the first wrong one.
pub fn values(case: &Case, found: &Buffer, wanted: &Buffer, element: usize) -> String {
    let mut rows = Vec::new();
    for blueprint in case.plan.buffers.iter().filter(|one| one.contents != Contents::Unwritten) {
        rows.push((blueprint.name.clone(), excerpt(&Buffer::new(blueprint.clone()), element)));
    }
    rows.extend(case.numbers.iter().map(|(name, value)| (name.to_string(), value.to_string())));
    rows.push((format!("{} is then", found.blueprint.name), excerpt(found, element)));
    rows.push(("and should be".into(), excerpt(wanted, element)));
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    Vec::from_iter(rows.iter().map(|(label, row)| format!("{label:>width$}: {row}"))).join("\n")
}

/// The numbers around `element`.
fn excerpt(buffer: &Buffer, element: usize) -> String {
    let len = buffer.blueprint.len;
    let start = element.saturating_sub(MOST_VALUES / 2).min(len.saturating_sub(MOST_VALUES));
    let end = len.min(start + MOST_VALUES);
    let mut words = Vec::from_iter((start > 0).then(|| format!("(from element {start})")));
    for element in start..end {
        let numbers =
            buffer.blueprint.layout.fields.iter().map(|field| buffer.value(element, field));
        words.push(
            Vec::from_iter(
                numbers.map(|value| value.map_or("?".into(), |value| value.to_string())),
            )
            .join(","),
        );
    }
    words.extend((end < len).then(|| "…".into()));
    words.join(" ")
}

pub fn first_lines(printed: &str) -> String {
    let mut text = String::from_iter(printed.split_inclusive('\n').take(MOST_PRINTED_LINES));
    if let more @ 1.. = printed.lines().count().saturating_sub(MOST_PRINTED_LINES) {
        text += &format!("… and {}", counted(more, "more line"));
    }
    visible(&text).to_string()
}

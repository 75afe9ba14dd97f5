//! What a reader needs to see why a value is wrong: the case's numbers, and what the kernel printed.

use first_kernel_words::{counted, visible};

use super::case::{Argument, Array, Case, Task};

const MOST_VALUES: usize = 10;
const MOST_PRINTED_LINES: usize = 40;

/// A row for each input, and two for the argument at `wrong`, whose `element` is the first wrong one.
pub fn values(task: &Task, case: &Case, wrong: usize, actual: &[u8], element: usize) -> String {
    let mut rows = Vec::new();
    for (index, argument) in case.arguments.iter().enumerate() {
        let name = task.parameter_name(index);
        match argument {
            Argument::Int(value) => rows.push((name.into(), value.to_string())),
            Argument::Wide(value) => rows.push((name.into(), value.to_string())),
            Argument::Float(value) => rows.push((name.into(), format!("{value:?}"))),
            Argument::Input(array) | Argument::InOut(array, _) => {
                rows.push((name.into(), excerpt(array, &array.bytes(), element)));
            }
            Argument::Output(_) => {}
        }
    }
    if let Some(expected) = case.arguments[wrong].expected() {
        let name = task.parameter_name(wrong);
        rows.push((format!("{name} is then"), excerpt(expected, actual, element)));
        rows.push(("and should be".into(), excerpt(expected, &expected.bytes(), element)));
    }
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    Vec::from_iter(rows.iter().map(|(label, row)| format!("{label:>width$}: {row}"))).join("\n")
}

/// The numbers around `element`. `kind` says whether the bytes hold integers.
fn excerpt(kind: &Array, bytes: &[u8], element: usize) -> String {
    let all = bytes.as_chunks().0;
    let start = element.saturating_sub(MOST_VALUES / 2).min(all.len().saturating_sub(MOST_VALUES));
    let shown = &all[start..all.len().min(start + MOST_VALUES)];
    let mut words = Vec::from_iter((start > 0).then(|| format!("(from element {start})")));
    words.extend(shown.iter().map(|&number| match kind {
        _ if number == Argument::POISON => "?".into(),
        Array::Ints(_) => i32::from_le_bytes(number).to_string(),
        Array::Floats(_) => format!("{:?}", f32::from_le_bytes(number)),
    }));
    words.extend((start + shown.len() < all.len()).then(|| "…".into()));
    words.join(" ")
}

pub fn first_lines(printed: &str) -> String {
    let mut text = String::from_iter(printed.split_inclusive('\n').take(MOST_PRINTED_LINES));
    if let more @ 1.. = printed.lines().count().saturating_sub(MOST_PRINTED_LINES) {
        text += &format!("… and {}", counted(more, "more line"));
    }
    visible(&text).to_string()
}

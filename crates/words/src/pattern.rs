//! What the wrong elements of a buffer have in common.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::{commas, listed};

/// A difference of up to this many roundings of the largest value may be no mistake.
pub const ROUNDINGS: f64 = 64.0;
pub const ONLY_ROUNDING: &str = "every difference is as small as rounding. A fused multiply-add, or a sum in another order, changes the last digits";

/// `wrong` is in order, and not empty. `block` is the elements that one block has, if they are a run.
pub fn describe(wrong: &[usize], len: usize, width: Option<usize>, block: Option<usize>) -> String {
    let (first, count) = (wrong[0], wrong.len());
    if count == len {
        return "every element is wrong".into();
    }
    if let Some(width) = width.filter(|width| *width > 1 && *width < len) {
        let rows = BTreeSet::from_iter(wrong.iter().map(|element| element / width));
        let columns = BTreeSet::from_iter(wrong.iter().map(|element| element % width));
        if rows.len() * width == count {
            return format!("the wrong elements are all of {}", named("row", &rows));
        } else if columns.len() * (len / width) == count {
            return format!("the wrong elements are all of {}", named("column", &columns));
        } else if rows.len() < len / width && columns.len() < width {
            return format!(
                "the wrong elements are in {}, and in {}",
                named("row", &rows),
                named("column", &columns)
            );
        } else if rows.len() < len / width {
            return format!("the wrong elements are in {}", named("row", &rows));
        } else if columns.len() < width {
            return format!("the wrong elements are in {}", named("column", &columns));
        }
    }
    let all = listed(&runs(wrong.iter().copied()));
    let step = wrong.get(1).map_or(1, |second| second - first);
    let is_regular =
        count > 2 && first < step && wrong.iter().copied().eq((first..len).step_by(step));
    match block {
        Some(block) if first > 0 && first == (len - 1) / block * block && first + count == len => {
            format!("the wrong elements are those of the last block: {all}")
        }
        Some(block) if is_regular && step == block => {
            format!("element {} of each block is wrong: {all}", commas(first))
        }
        _ if is_regular && step == 2 => format!("every other element is wrong: {all}"),
        _ if is_regular => format!("one element in every {} is wrong: {all}", commas(step)),
        _ => format!("the wrong elements are {all}"),
    }
}

fn named(noun: &str, numbers: &BTreeSet<usize>) -> String {
    let plural = if numbers.len() == 1 { "" } else { "s" };
    format!("{noun}{plural} {}", listed(&runs(numbers.iter().copied())))
}

fn runs(numbers: impl Iterator<Item = usize>) -> Vec<Range<i64>> {
    let mut runs: Vec<Range<i64>> = Vec::new();
    for number in numbers.map(|number| number as i64) {
        match runs.last_mut() {
            Some(run) if run.end == number => run.end += 1,
            _ => runs.push(number..number + 1),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pattern_has_its_words() {
        let cases: [(&[usize], _, _, &str); 9] = [
            (&[4, 5, 6, 7], Some(4), None, "all of row 1"),
            (&[3, 7, 11], Some(4), None, "all of column 3"),
            (&[5, 6, 9], Some(4), None, "in rows 1 and 2, and in columns 1 and 2"),
            (&[10, 11], None, Some(5), "those of the last block: 10 and 11"),
            (&[0, 4, 8], None, Some(4), "element 0 of each block"),
            (&[1, 3, 5, 7, 9, 11], None, None, "every other element"),
            (&[2, 5, 8, 11], None, None, "one element in every 3"),
            (&[1, 3, 5], None, None, "the wrong elements are 1, 3 and 5"),
            (&[11], None, Some(5), "the wrong elements are 11"),
        ];
        for (wrong, width, block, phrase) in cases {
            let text = describe(wrong, 12, width, block);
            assert!(text.contains(phrase), "{wrong:?}: {text}");
        }
    }
}

//! Numbers and text as the book and its tools print them.

pub mod pattern;

use std::ops::Range;

/// Writes 1000000 as `1,000,000`.
pub fn commas(number: impl ToString) -> String {
    let mut text = number.to_string();
    let start = text.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
    let mut end = text.find('.').unwrap_or(text.len());
    while end > start + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// Writes `1 block` or `3,907 blocks`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = commas(number);
    let plural = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{number} {noun}{}", if number == "1" { "" } else { plural })
}

/// Writes runs of numbers as `0 to 3, 10 and 11`. After the first few it says how many more there are.
pub fn listed(runs: &[Range<i64>]) -> String {
    const SHOWN: usize = 4;
    let mut parts = Vec::new();
    for run in runs.iter().take(SHOWN) {
        if run.end - run.start > 2 {
            parts.push(format!("{} to {}", commas(run.start), commas(run.end - 1)));
        } else {
            parts.extend(run.clone().map(commas));
        }
    }
    let more: i64 = runs.iter().skip(SHOWN).map(|run| run.end - run.start).sum();
    if more > 0 {
        parts.push(format!("{} more", commas(more)));
    }
    match parts.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

/// Three significant digits, or all of those before the point: `0.00441`, `12.6`, `3,047`.
pub fn rounded(value: f64) -> String {
    if !value.is_normal() {
        return value.to_string();
    }
    let exponent = format!("{value:.2e}")
        .split_once('e')
        .and_then(|(_, exponent)| exponent.parse().ok())
        .unwrap_or(0i32);
    commas(format!("{value:.*}", (2 - exponent).max(0) as usize))
}

/// Writes out the characters that a terminal would obey, such as an escape code, so that they show.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match c {
            '\n' | '\t' => shown.push(c),
            _ if c.is_control() || reorders_text => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [commas(999), commas(1003), commas(-123_456), commas(1234.5678)],
            ["999", "1,003", "-123,456", "1,234.5678"]
        );
    }

    #[test]
    fn every_run_is_listed_or_counted() {
        assert_eq!(listed(&[0..4, 10..12]), "0 to 3, 10 and 11");
        assert_eq!(listed(&[1..2, 3..4, 5..6, 7..8, 9..10, 11..14]), "1, 3, 5, 7 and 4 more");
        assert_eq!(listed(std::slice::from_ref(&(7..8))), "7");
    }

    #[test]
    fn figures_have_three_digits() {
        assert_eq!(
            [0.004_412, 0.999_6, 12.64, 3047.2, 0.0].map(rounded),
            ["0.00441", "1.00", "12.6", "3,047", "0"]
        );
    }
}

//! Bar charts. They have no fixed width, so the text keeps its size on a phone.

use std::fmt::Write;

use first_kernel_words::rounded;

use super::COLOURS;
use crate::html::escape_html;

/// What fits on a phone, in the title's bold letters.
const LETTERS_IN_A_LINE: usize = 34;
const LINE_HEIGHT: usize = 18;
/// The longest bar's share of the width, in per cent. Its value takes the rest.
const LONGEST: f64 = 70.0;

/// Horizontal bars from zero, each under its label and followed by its value.
pub fn bars(title: &str, unit: &str, rows: &[(&str, f64)]) -> String {
    let rows = Vec::from_iter(rows.iter().filter(|(_, value)| value.is_finite()));
    let largest = rows.iter().map(|(_, value)| *value).fold(f64::MIN_POSITIVE, f64::max);
    let (mut shapes, mut y) = (String::new(), 0);
    add_lines(&mut shapes, &mut y, title, r#" font-size="14" font-weight="bold""#);
    for (label, value) in rows {
        y += 6;
        add_lines(&mut shapes, &mut y, label, "");
        let length = (value / largest * LONGEST).max(0.2);
        let (colour, figure) = (COLOURS[0], escape_html(&format!("{} {unit}", rounded(*value))));
        let _ = write!(
            shapes,
            r#"<rect y="{}" width="{length:.2}%" height="16" fill="{colour}"/><text x="{length:.2}%" dx="6" y="{}">{figure}</text>"#,
            y + 5,
            y + LINE_HEIGHT
        );
        y += 21;
    }
    let (title, height) = (escape_html(title), y + 8);
    // All on one line, because a blank line would end the HTML block in Markdown.
    let svg = format!(
        r#"<svg class="bars" role="img" aria-label="{title}" style="max-width:100%;height:{height}px" width="640" height="{height}" font-family="sans-serif" font-size="13" fill="currentColor" xmlns="http://www.w3.org/2000/svg">{shapes}</svg>"#
    );
    svg.replace('\n', " ")
}

fn add_lines(shapes: &mut String, y: &mut usize, text: &str, style: &str) {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < LETTERS_IN_A_LINE) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    for line in lines {
        *y += LINE_HEIGHT;
        let _ = write!(shapes, r#"<text y="{y}"{style}>{}</text>"#, escape_html(&line));
    }
}

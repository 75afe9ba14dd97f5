//! CUDA C++ carried inside PTX comments, so that a report can quote it. A driver gets only the PTX.

use std::fmt::Write;

const FILE: &str = "//@file ";
const LINE: &str = "//@line ";
/// The first line of a Rust kernel's PTX.
pub const MADE_BY_RUSTC: &str = "//@rust";

/// Appends `source` to the PTX that was compiled from it, as comments that a GPU ignores.
///
/// Findings then quote the line at fault and call buffers by their parameters' names. The PTX
/// needs line information (NVRTC's `-lineinfo` or `-G`). Call it again for each header.
pub fn attach_source(ptx: &str, file_name: &str, source: &str) -> String {
    let mut text = format!("{ptx}\n{FILE}{}\n", escape(file_name));
    for line in source.lines() {
        text.extend([LINE, &escape(line), "\n"]);
    }
    text
}

/// Each attached file's name and text.
pub fn attached_to(ptx: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in ptx.lines() {
        if let Some(name) = line.strip_prefix(FILE) {
            files.push((unescape(name), String::new()));
        } else if let (Some(line), Some((_, text))) = (line.strip_prefix(LINE), files.last_mut()) {
            *text += &unescape(line);
            text.push('\n');
        }
    }
    files
}

/// Appends one line of text under a name of its own.
pub fn attach_note(ptx: &str, name: &str, text: &str) -> String {
    format!("{ptx}//@{name} {}\n", escape(text))
}

/// The last text that was attached under this name.
pub fn note_in(ptx: &str, name: &str) -> Option<String> {
    let start = format!("//@{name} ");
    ptx.lines().rev().find_map(|line| line.strip_prefix(&start)).map(unescape)
}

/// NVIDIA's assembler refuses anything but ASCII, even in a comment.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c != '\\' && (' '..='~').contains(&c) {
            escaped.push(c);
        } else {
            let _ = write!(escaped, "\\{:x};", u32::from(c));
        }
    }
    escaped
}

fn unescape(text: &str) -> String {
    let mut parts = text.split('\\');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for (code, rest) in parts.filter_map(|part| part.split_once(';')) {
        plain.extend(u32::from_str_radix(code, 16).ok().and_then(char::from_u32));
        plain += rest;
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_survives_the_trip_as_ascii() {
        let source = "// größe \\ 数\n\tint x; \\\n";
        let ptx = attach_source(".version 8.0", "é.cu", source);
        assert!(ptx.is_ascii());
        assert_eq!(attached_to(&ptx), [("é.cu".into(), source.into())]);
    }
}

//! What an answer's program printed, which may be a million lines.

const FIRST_LINES: usize = 40;
/// A finding comes last.
const LAST_LINES: usize = 60;
const LINE_CHARACTERS: usize = 300;

/// The start and the end of the text, with long lines cut.
pub fn shortened(text: &str) -> String {
    let count = text.lines().count();
    let left_out = FIRST_LINES..count.saturating_sub(LAST_LINES);
    let mut short = String::new();
    for (index, line) in text.lines().enumerate() {
        if !left_out.contains(&index) {
            let cut = line.char_indices().nth(LINE_CHARACTERS);
            short += &cut.map_or(format!("{line}\n"), |(end, _)| format!("{}…\n", &line[..end]));
        } else if index == left_out.start {
            short += &format!("… {} …\n", first_kernel_views::counted(left_out.len(), "more line"));
        }
    }
    short
}

/// The simulator's warnings, each once. It leaves a blank line after each.
pub fn warnings(text: &str) -> Vec<String> {
    const MOST: usize = 10;
    let mut found: Vec<String> = Vec::new();
    for (at, _) in text.match_indices("warning: ") {
        if found.len() == MOST {
            break;
        }
        let rest = &text[at..];
        let title = rest.lines().next();
        let starts_a_line = at == 0 || text[..at].ends_with('\n');
        if starts_a_line && !found.iter().any(|known| known.lines().next() == title) {
            let warning = rest.split("\n\n").next().unwrap_or_default();
            found.push(shortened(warning).trim_end().into());
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_keeps_its_ends() {
        let log = format!("{}\n{}error: last\n", "é".repeat(9000), "1.5,\n".repeat(1098));
        let short = shortened(&log);
        assert!(short.len() < 2000 && short.contains("é…\n"), "{short}");
        assert!(short.contains("… 1,000 more lines …") && short.ends_with("error: last\n"));
        assert_eq!(shortened("a\nb\n"), "a\nb\n");
    }

    #[test]
    fn each_warning_is_found_once() {
        let log =
            "no warning: here\nwarning: one\n  at 1\n\n7\nwarning: one\n  at 2\n\nwarning: two\n";
        assert_eq!(warnings(log), ["warning: one\n  at 1", "warning: two"]);
    }
}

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
}

//! A source file's text, however it was saved.

/// For a kernel, and for an answer to an exercise.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// Follows a file's name.
pub const HOLDS_NULS: &str = "holds NUL characters, so it is not text, or was saved as UTF-16 with no byte order mark\n\
    help: save it as UTF-8";

/// The text of a source file: UTF-8, or UTF-16 if it starts with a byte order mark, with any line
/// ends. Bytes in an older encoding become U+FFFD, which is harmless in a comment.
pub fn source_text(bytes: &[u8]) -> String {
    normalise(&encoding_rs::UTF_8.decode(bytes).0)
}

/// The text with plain line ends and spaces, and no byte order mark.
pub fn normalise(text: &str) -> String {
    // Code pasted from a web page brings no-break spaces, and old editors end a file with Ctrl-Z.
    text.trim_start_matches('\u{feff}')
        .trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "// größe\nint x;\n";
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [windows.as_bytes(), &little, &big, text.replace('\n', "\r").as_bytes()] {
            assert_eq!(source_text(saved), text);
        }
    }
}

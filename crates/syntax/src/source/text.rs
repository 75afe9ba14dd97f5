//! A source file's text, however it was saved.

use std::borrow::Cow;

/// For a kernel, and for an answer to an exercise.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The text of a source file, however an editor saved it: UTF-8 or UTF-16, with or without a byte
/// order mark, and with any line ends. Bytes in an older encoding become U+FFFD, which is harmless
/// in a comment.
pub fn source_text(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text: Cow<str> = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(u16::from_le_bytes).into(),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(u16::from_be_bytes).into(),
        _ => String::from_utf8_lossy(bytes),
    };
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
        for saved in [
            windows.as_bytes(),
            &little,
            &big,
            &little[2..],
            &big[2..],
            text.replace('\n', "\r").as_bytes(),
        ] {
            assert_eq!(source_text(saved), text);
        }
    }
}

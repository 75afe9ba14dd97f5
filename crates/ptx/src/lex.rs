//! Splits PTX into words, strings and punctuation.

use crate::Error;

/// To a driver, what follows this on a line is a comment. To the simulator it is code.
pub const SIMULATOR_ONLY: &str = "//@simulator ";

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
    /// Where in the text it starts.
    pub start: usize,
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$%.".contains(&byte)
}

pub fn tokens(whole: &str) -> Result<Vec<Token<'_>>, Error> {
    let mut tokens = Vec::new();
    let mut rest = whole;
    let mut line = 1;
    while let Some(&byte) = rest.as_bytes().first() {
        let closed_by = |end: &str, skip: usize| {
            let found = rest[skip..].find(end).map(|at| skip + at + end.len());
            found.ok_or_else(|| Error::at(line, format!("nothing closes `{}`", &rest[..skip])))
        };
        let (length, keep) = match byte {
            b'/' if rest.starts_with(SIMULATOR_ONLY) => (SIMULATOR_ONLY.len(), false),
            b'/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
            b'/' if rest.starts_with("/*") => (closed_by("*/", 2)?, false),
            b'"' => (closed_by("\"", 1)?, true),
            _ if byte.is_ascii_whitespace() => (1, false),
            _ if is_word(byte) => (word_length(rest.as_bytes()), true),
            _ if byte.is_ascii_punctuation() => (1, true),
            _ => return Err(Error::at(line, "a character that PTX does not allow")),
        };
        let (text, after) = rest.split_at(length);
        if keep {
            tokens.push(Token { text, line, start: whole.len() - rest.len() });
        }
        line += text.bytes().filter(|&byte| byte == b'\n').count() as u32;
        rest = after;
    }
    Ok(tokens)
}

/// A word runs on through `::`, as in `ld.global.L1::evict_last`. A directive needs no space before
/// the next, as in `.reg.b32`.
fn word_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    loop {
        match &bytes[length..] {
            [b':', b':', ..] => length += 2,
            [b'.', ..] if length > 0 && bytes[0] == b'.' => return length,
            [byte, ..] if is_word(*byte) => length += 1,
            _ => return length,
        }
    }
}

//! Just enough of C++'s spelling to tell code from comments, and one word from the next.

/// The text with every comment, and the inside of every literal, turned to spaces. Each byte keeps
/// its place.
pub fn code_only(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        // The `'` of `1'000` opens nothing.
        let opens_literal = first == '"' || first == '\'' && !code.ends_with(is_word_part);
        let hidden = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if first == '"'
            && code.ends_with('R')
            && let Some(length) = raw_length(rest)
        {
            length
        } else if opens_literal {
            literal_length(rest)
        } else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        for (at, byte) in rest[..hidden].bytes().enumerate() {
            let is_kept = byte == b'\n' || at == 0 && opens_literal;
            code.push(if is_kept { byte.into() } else { ' ' });
        }
        rest = &rest[hidden..];
    }
    code
}

/// `text` starts with a quotation mark. A literal that is left open ends with its line.
fn literal_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut is_escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        if !is_escaped && (byte == bytes[0] || byte == b'\n') {
            return at + 1;
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    text.len()
}

/// `text` follows an `R`, as in `R"end(...)end"`.
fn raw_length(text: &str) -> Option<usize> {
    let delimiter_length = text.bytes().take(18).position(|byte| byte == b'(')?;
    let end = format!("){}\"", &text[1..delimiter_length]);
    Some(text.find(&end)? + end.len())
}

pub fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// Each word, and each other character that is not a space.
pub fn tokens(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_word_part(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

/// Where `word` first stands by itself.
pub fn find_word(code: &str, word: &str) -> Option<usize> {
    for (at, _) in code.match_indices(word) {
        if !code[..at].ends_with(is_word_part) && !code[at + word.len()..].starts_with(is_word_part)
        {
            return Some(at);
        }
    }
    None
}

/// What follows `#name`, if the line is that directive.
pub fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    Some(rest.strip_prefix(name)?.trim())
}

/// The header that the line includes.
pub fn included(line: &str) -> Option<&str> {
    let rest = directive(line, "include")?.strip_prefix(['"', '<'])?;
    rest.split(['"', '>']).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_vanish_and_the_rest_keeps_its_place() {
        let text = "a /* é\n */ f(\"\\\" //\", '\"', 1'000); // b\n\"open\nc R\"x(}\"\n)x\" /*";
        let code = code_only(text);
        assert_eq!((code.len(), code.lines().count()), (text.len(), text.lines().count()));
        assert_eq!(tokens(&code).join(" "), "a f ( \" , ' , 1 ' 000 ) ; \" c R \"");
    }
}

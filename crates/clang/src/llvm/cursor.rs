//! The tokens of one statement.

use crate::error::Error;

pub type Read<T> = Result<T, Error>;

#[derive(Clone)]
pub struct Cursor<'a> {
    rest: &'a str,
}

fn is_word_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.$%@!#+-".contains(&byte)
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_start() }
    }

    /// A word, with any string that it leads into, or one character. Empty at the end.
    pub fn peek(&self) -> &'a str {
        let rest = self.rest;
        let mut length = rest.bytes().take_while(|byte| is_word_part(*byte)).count();
        if let Some(string) = rest[length..].strip_prefix('"') {
            length += string.find('"').map_or(string.len() + 1, |end| end + 2);
        }
        if length == 0 {
            length = rest.chars().next().map_or(0, char::len_utf8);
        }
        &rest[..length]
    }

    pub fn take(&mut self) -> Read<&'a str> {
        let token = self.peek();
        if token.is_empty() {
            return Err(self.expected("more"));
        }
        self.rest = self.rest[token.len()..].trim_start();
        Ok(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take().is_ok()
    }

    pub fn expect(&mut self, token: &str) -> Read<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn number(&mut self) -> Read<u64> {
        let number = self.peek().parse().map_err(|_| self.expected("a number"))?;
        self.take()?;
        Ok(number)
    }

    /// What follows the `%` or `@` of a name.
    pub fn name(&mut self, sigil: char) -> Read<&'a str> {
        let name = self.peek().strip_prefix(sigil).ok_or_else(|| self.expected("a name"))?;
        self.take()?;
        Ok(name)
    }

    pub fn string(&mut self) -> Read<String> {
        let bytes = unescape(self.take()?);
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// Passes a word such as `nonnull`, `align 4` or `range(i32 0, 8)`.
    pub fn skip_attribute(&mut self) -> Read<()> {
        if self.take()? == "align" {
            self.number()?;
        }
        if self.peek() == "(" {
            self.skip_brackets()?;
        }
        Ok(())
    }

    pub fn skip_brackets(&mut self) -> Read<()> {
        self.expect("(")?;
        let mut depth = 1;
        while depth > 0 {
            match self.take()? {
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// The token after the next `word`, wherever that is.
    pub fn after(&self, word: &str) -> Option<&'a str> {
        let mut ahead = self.clone();
        while ahead.take().ok()? != word {}
        ahead.take().ok()
    }

    /// Whether another operand follows, and not an alignment or metadata.
    pub fn eat_comma_before_operand(&mut self) -> bool {
        let mut ahead = self.clone();
        let follows = ahead.eat(",") && !ahead.peek().starts_with('!') && ahead.peek() != "align";
        follows && self.eat(",")
    }

    /// Reads items with commas between them, and the bracket that ends them.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn expected(&self, what: &str) -> Error {
        Error::damaged(format!("expected {what} before `{:.40}`", self.rest))
    }
}

/// The bytes between a token's quotation marks, where `\0A` is a line break.
pub fn unescape(token: &str) -> Vec<u8> {
    let mut rest = token.split('"').nth(1).unwrap_or(token).as_bytes();
    let mut bytes = Vec::new();
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => (hex_digit(high) << 4 | hex_digit(low), 3),
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

fn hex_digit(byte: u8) -> u8 {
    char::from(byte).to_digit(16).unwrap_or(0) as u8
}

//! A place in a launch line.

use super::Constants;

const QUOTED_CHARACTERS: usize = 16;

/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Never starts with a space.
    rest: &'a str,
    pub constants: &'a Constants,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, constants: &'a Constants) -> Self {
        Self { rest: text.trim_start(), constants }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    pub fn sees(&self, mark: &str) -> bool {
        self.rest.starts_with(mark)
    }

    /// Moves past `mark`, and returns whether it was there.
    pub fn skip(&mut self, mark: &str) -> bool {
        let is_there = self.sees(mark);
        if is_there {
            self.take(mark.len());
        }
        is_there
    }

    pub fn expect(&mut self, mark: &str) -> Result<(), String> {
        if self.skip(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    /// The text before `mark`, which is passed too.
    pub fn until(&mut self, mark: &str) -> Result<&'a str, String> {
        let end = self.rest.find(mark).ok_or(format!("a `{mark}` is missing"))?;
        let text = self.take(end);
        self.skip(mark);
        Ok(text.trim())
    }

    pub fn word(&mut self) -> Option<&'a str> {
        if !self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return None;
        }
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        Some(self.take(end.unwrap_or(self.rest.len())))
    }

    pub fn expected(&self, what: &str) -> String {
        if self.rest.is_empty() {
            return format!("expected {what}, but the line ends");
        }
        let found: String = self.rest.chars().take(QUOTED_CHARACTERS).collect();
        format!("expected {what}, but found `{found}`")
    }
}

//! The reader's lines, under the files and numbers that the compiler gives them after `#line`.

use crate::lexer::{code_only, directive};
use first_kernel_compilation::File;

/// A line, as a compiler's message names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub path: String,
    pub line: usize,
}

pub struct Line<'a> {
    /// Which of the request's files holds it.
    pub file: usize,
    /// What the compiler calls its file.
    path: &'a str,
    /// What the reader calls it.
    pub file_name: &'a str,
    pub number: usize,
    pub text: &'a str,
    /// The same without comments and literals.
    pub code: String,
    /// It starts with `#`, or carries on such a line.
    pub is_directive: bool,
}

pub struct Listing<'a> {
    pub lines: Vec<Line<'a>>,
}

impl<'a> Listing<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let mut lines = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let mut is_carried_on = false;
            let (mut path, mut file_name, mut number) = (file.path.as_str(), file.name, 1);
            let codes = code_only(file.text);
            for (text, code) in file.text.split('\n').zip(codes.split('\n')) {
                let is_directive = is_carried_on || directive(code, "").is_some();
                is_carried_on = is_directive && text.trim_end().ends_with('\\');
                lines.push(Line {
                    file: index,
                    path,
                    file_name,
                    number,
                    text,
                    code: code.into(),
                    is_directive,
                });
                number += 1;
                if let Some(next) = number_given_by(code) {
                    number = next as usize;
                    if code.contains('"')
                        && let Some(name) = text.split('"').nth(1)
                    {
                        (path, file_name) = (name, name);
                    }
                }
            }
        }
        Self { lines }
    }

    /// The index of the line at this place. `None` if it is not the reader's, or if `#line` has
    /// given several lines that number.
    pub fn find(&self, place: &Place) -> Option<usize> {
        let mut found = None;
        for (index, line) in self.lines.iter().enumerate() {
            let is_there = line.number == place.line && line.has_path(&place.path);
            let can_be_wrong =
                !line.code.trim().is_empty() && number_given_by(&line.code).is_none();
            if is_there && can_be_wrong && found.replace(index).is_some() {
                return None;
            }
        }
        found
    }

    /// What the reader calls a file, if it is one of theirs.
    pub fn name_of(&self, path: &str) -> Option<&'a str> {
        let line = self.lines.iter().find(|line| line.has_path(path))?;
        Some(line.file_name)
    }

    /// The last line with code on it, above the one at `index` and in the same file.
    pub fn above(&self, index: usize) -> Option<&Line<'a>> {
        let line = self.lines[..index].iter().rfind(|line| !line.code.trim().is_empty())?;
        Some(line).filter(|line| line.path == self.lines[index].path)
    }
}

impl Line<'_> {
    /// The log has one backslash where a `#line` has two.
    fn has_path(&self, path: &str) -> bool {
        self.path == path || self.path.contains('\\') && self.path.replace("\\\\", "\\") == path
    }
}

/// The number in `#line 7`, or in a preprocessor's `# 7 "a.cu"`.
fn number_given_by(code: &str) -> Option<u32> {
    let rest = directive(code, "line").or(directive(code, ""))?;
    rest.split_whitespace().next()?.parse().ok()
}

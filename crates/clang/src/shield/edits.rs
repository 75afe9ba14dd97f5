//! Changes to a module's text, each at a part that the reader of IR has pointed out.

use std::ops::Range;

pub struct Edits<'a> {
    ir: &'a str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(ir: &'a str) -> Self {
        Self { ir, changes: Vec::new() }
    }

    /// `part` is a slice of the module's text.
    pub fn replace(&mut self, part: &'a str, new: String) {
        let start = part.as_ptr().addr() - self.ir.as_ptr().addr();
        self.changes.push((start..start + part.len(), new));
    }

    pub fn apply(mut self) -> String {
        self.changes.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut done) = (String::new(), 0);
        for (span, new) in &self.changes {
            text.extend([&self.ir[done..span.start], new]);
            done = span.end;
        }
        text + &self.ir[done..]
    }
}

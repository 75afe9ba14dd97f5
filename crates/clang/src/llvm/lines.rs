//! The reader's line behind each `!dbg`.

use std::collections::HashMap;

use super::cursor::Cursor;
use super::metadata::{Metadata, Node, id};

/// How many inlined calls are followed outwards in search of the reader's line.
const MAX_CALLS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: usize,
    pub line: u32,
}

pub struct Lines<'t, 'a> {
    metadata: &'t Metadata<'a>,
    file_numbers: HashMap<usize, usize>,
    pub files: Vec<String>,
}

impl<'t, 'a> Lines<'t, 'a> {
    pub fn of(metadata: &'t Metadata<'a>) -> Self {
        let mut lines = Self { metadata, file_numbers: HashMap::new(), files: Vec::new() };
        for (&id, node) in &metadata.0 {
            // Our own headers get no number, so their code counts as the line that called it.
            if let Some(path) = node.string("filename")
                && !path.starts_with("/include/")
                && !path.ends_with("<stdin>")
            {
                lines.file_numbers.insert(id, lines.files.len());
                lines.files.push(path);
            }
        }
        lines
    }

    /// That of a statement with a `!dbg`.
    pub fn place(&self, statement: &str) -> Option<Place> {
        let (node, file) = self.readers_location(statement)?;
        let line = node.number("line").filter(|line| *line != 0)?;
        Some(Place { file, line: line.try_into().ok()? })
    }

    /// The innermost of a statement's locations that is in the reader's code, and its file.
    pub fn readers_location(&self, statement: &str) -> Option<(&'t Node<'a>, usize)> {
        let (_, after) = statement.rsplit_once(" !dbg ")?;
        let mut node = self.metadata.get(id(Cursor::new(after).peek()))?;
        for _ in 0..MAX_CALLS {
            if let Some(file) = self.file_of(node) {
                return Some((node, file));
            }
            node = self.metadata.get(node.link("inlinedAt"))?;
        }
        None
    }

    /// `None` unless it is one of the reader's.
    pub fn file_of(&self, node: &Node) -> Option<usize> {
        let file =
            node.link("file").or_else(|| self.metadata.get(node.link("scope"))?.link("file"));
        self.file_numbers.get(&file?).copied()
    }
}

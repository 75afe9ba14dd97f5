//! The reader's line behind each `!dbg`.

use std::collections::HashMap;

use super::cursor::{Cursor, unescape};

/// How many inlined calls are followed outwards in search of the reader's line.
const MAX_CALLS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: usize,
    pub line: u32,
}

#[derive(Default)]
pub struct Lines<'a> {
    nodes: HashMap<&'a str, Node<'a>>,
    file_numbers: HashMap<&'a str, usize>,
    pub files: Vec<String>,
}

#[derive(Default)]
struct Node<'a> {
    line: u32,
    file: &'a str,
    scope: &'a str,
    inlined_at: &'a str,
}

impl<'a> Lines<'a> {
    pub fn of(ir: &'a str) -> Self {
        let mut lines = Self::default();
        let nodes = ir.lines().filter(|line| line.starts_with('!'));
        for (name, text) in nodes.filter_map(|line| line.split_once(" = ")) {
            let mut cursor = Cursor::new(text);
            let mut node = Node::default();
            while let Ok(key) = cursor.take() {
                if !cursor.eat(":") {
                    continue;
                }
                match key {
                    "line" => node.line = cursor.peek().parse().unwrap_or(0),
                    "file" => node.file = cursor.peek(),
                    "scope" => node.scope = cursor.peek(),
                    "inlinedAt" => node.inlined_at = cursor.peek(),
                    "filename" => lines.add_file(name, cursor.peek()),
                    _ => {}
                }
            }
            lines.nodes.insert(name, node);
        }
        lines
    }

    /// Our own headers get no number, so their code counts as the line that called it.
    fn add_file(&mut self, name: &'a str, quoted: &str) {
        let path = String::from_utf8_lossy(&unescape(quoted)).into_owned();
        if !path.starts_with("/include/") && !path.ends_with("<stdin>") {
            self.file_numbers.insert(name, self.files.len());
            self.files.push(path);
        }
    }

    /// That of a statement with a `!dbg`.
    pub fn place(&self, statement: &str) -> Option<Place> {
        let (_, after) = statement.rsplit_once(" !dbg ")?;
        let mut node = self.nodes.get(Cursor::new(after).peek())?;
        for _ in 0..MAX_CALLS {
            let owner = if node.file.is_empty() { self.nodes.get(node.scope)? } else { node };
            if let Some(&file) = self.file_numbers.get(owner.file) {
                return (node.line != 0).then_some(Place { file, line: node.line });
            }
            node = self.nodes.get(node.inlined_at)?;
        }
        None
    }
}

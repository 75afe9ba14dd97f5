//! The numbered nodes at the end of a module, such as `!7 = !DILocation(line: 3, scope: !5)`.

use std::collections::BTreeMap;

use super::cursor::{Cursor, unescape};

#[derive(Default)]
pub struct Metadata<'a>(pub BTreeMap<usize, Node<'a>>);

#[derive(Default)]
pub struct Node<'a> {
    /// Such as `!DILocation`. A plain list has `!`.
    pub kind: &'a str,
    /// Each value follows its key. A list's have none, and `flags` may have several.
    values: Vec<(&'a str, &'a str)>,
}

/// The 7 of `!7`.
pub fn id(token: &str) -> Option<usize> {
    token.strip_prefix('!')?.parse().ok()
}

impl<'a> Metadata<'a> {
    pub fn of(ir: &'a str) -> Self {
        let definitions = ir.lines().filter(|line| line.starts_with('!'));
        let numbered = definitions.filter_map(|line| line.split_once(" = "));
        Self(numbered.filter_map(|(name, text)| Some((id(name)?, Node::read(text)))).collect())
    }

    pub fn get(&self, id: Option<usize>) -> Option<&Node<'a>> {
        self.0.get(&id?)
    }

    /// The ids in the list that a node has under this key. `null` is `None`.
    pub fn list(&self, node: &Node, key: &str) -> Vec<Option<usize>> {
        let values = self.get(node.link(key)).map_or(&[][..], |list| &list.values);
        values.iter().map(|(_, value)| id(value)).collect()
    }
}

impl<'a> Node<'a> {
    fn read(text: &'a str) -> Self {
        let mut cursor = Cursor::new(text);
        cursor.eat("distinct");
        let mut node = Self { kind: cursor.take().unwrap_or_default(), values: Vec::new() };
        let mut key = "";
        while let Ok(token) = cursor.take() {
            if cursor.eat(":") {
                key = token;
            } else if !["(", ")", "{", "}", ",", "|"].contains(&token) {
                node.values.push((key, token));
            }
        }
        node
    }

    pub fn value(&self, key: &str) -> Option<&'a str> {
        self.values.iter().find(|(known, _)| *known == key).map(|(_, value)| *value)
    }

    pub fn link(&self, key: &str) -> Option<usize> {
        id(self.value(key)?)
    }

    pub fn number(&self, key: &str) -> Option<usize> {
        self.value(key)?.parse().ok()
    }

    pub fn string(&self, key: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&unescape(self.value(key)?)).into())
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.values.contains(&("flags", flag))
    }
}

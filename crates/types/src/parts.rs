//! The numbers and pointers in a value, each under the name that the source would use.

use serde::{Deserialize, Serialize};

use crate::debug::{Entry, Id, MAX_DEPTH, Types, product};
use crate::{Layout, Number};

/// One number or pointer in a value.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Part {
    /// What follows the value's name, such as `.x` or `[1][2]`.
    pub path: String,
    pub offset: usize,
    pub holds: Holds,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Holds {
    Number(Number),
    /// What it points to has no layout if it is `void`, or another pointer.
    Pointer(Option<Layout>),
}

impl Part {
    pub fn bytes(&self) -> usize {
        match self.holds {
            Holds::Number(number) => number.bytes(),
            Holds::Pointer(_) => size_of::<u64>(),
        }
    }

    pub fn end(&self) -> usize {
        self.offset.saturating_add(self.bytes())
    }
}

impl Types {
    /// The first `most` of a type's parts, and whether they are all of it.
    pub fn parts(&self, id: Id, most: usize) -> (Vec<Part>, bool) {
        let mut walk =
            Walk { types: self, parts: Vec::new(), visits_left: 8 * most, most, is_whole: true };
        walk.add(id, String::new(), 0, 0);
        (walk.parts, walk.is_whole)
    }

    /// The type of an array's elements, and the length of a row if it has rows.
    pub fn element(&self, id: Id) -> (Option<Layout>, Option<usize>) {
        let (mut end, mut dimensions) = (id, Vec::<usize>::new());
        for entry in self.chain(id).take_while(|entry| !matches!(entry, Entry::Pointer(_))) {
            if let Entry::Array { of, lens } = entry {
                end = *of;
                dimensions.extend(lens);
            }
        }
        (
            self.layout_without_parts(end),
            dimensions.last().copied().filter(|_| dimensions.len() > 1),
        )
    }
}

struct Walk<'a> {
    types: &'a Types,
    parts: Vec<Part>,
    /// An array of empty structs has no parts, however long it is.
    visits_left: usize,
    most: usize,
    is_whole: bool,
}

impl Walk<'_> {
    fn has_room(&mut self) -> bool {
        let has_room = self.visits_left > 0 && self.parts.len() < self.most;
        self.is_whole &= has_room;
        has_room
    }

    fn add(&mut self, id: Id, path: String, offset: usize, depth: usize) {
        if !self.has_room() {
            return;
        }
        self.visits_left -= 1;
        let types = self.types;
        if let Some(number) = types.number(id) {
            return self.parts.push(Part { path, offset, holds: Holds::Number(number) });
        }
        match types.get(id).filter(|_| depth < MAX_DEPTH) {
            Some(Entry::Alias { of, .. } | Entry::Qualified { of, .. }) => {
                self.add(*of, path, offset, depth + 1)
            }
            Some(Entry::Pointer(_)) => {
                let (pointers, _, end) = types.behind_pointers(id);
                let element = types.layout_without_parts(end).filter(|_| pointers == 1);
                self.parts.push(Part { path, offset, holds: Holds::Pointer(element) });
            }
            Some(Entry::Array { of, lens }) => {
                let step = types.bytes(*of, 0).unwrap_or(0);
                for index in 0..product(lens) {
                    if !self.has_room() {
                        break;
                    }
                    self.add(
                        *of,
                        path.clone() + &indices(index, lens),
                        offset.saturating_add(index.saturating_mul(step)),
                        depth + 1,
                    );
                }
            }
            Some(Entry::Struct { members, .. }) => {
                for member in members {
                    let path =
                        member.name.as_ref().map_or(path.clone(), |name| format!("{path}.{name}"));
                    self.add(member.of, path, offset.saturating_add(member.offset), depth + 1);
                }
            }
            _ => self.is_whole = false,
        }
    }
}

/// Such as `[1][2]`.
fn indices(mut index: usize, lens: &[usize]) -> String {
    let mut text = String::new();
    for len in lens.iter().rev() {
        text.insert_str(0, &format!("[{}]", index % len));
        index /= len;
    }
    text
}

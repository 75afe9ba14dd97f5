//! Types as debug information describes them. DWARF and LLVM's metadata share this model.

use std::collections::HashMap;

use crate::{Declaration, Field, Kind, Layout, Number, Obstacle};

/// How many entries a type is followed through.
pub(crate) const MAX_DEPTH: usize = 64;

/// The key of an entry. `None` is `void`.
pub type Id = Option<usize>;

#[derive(Default)]
pub struct Types(pub HashMap<usize, Entry>);

pub enum Entry {
    /// An enum counts as a signed integer.
    Number {
        name: String,
        number: Number,
    },
    Alias {
        name: String,
        of: Id,
    },
    /// `const`, `volatile` or `restrict`.
    Qualified {
        is_const: bool,
        of: Id,
    },
    /// A pointer or a reference.
    Pointer(Id),
    Array {
        of: Id,
        /// One for each dimension.
        lens: Vec<usize>,
    },
    Struct {
        name: String,
        bytes: usize,
        members: Vec<Member>,
    },
    /// With its parameters.
    Function(Vec<Id>),
    /// A struct that the compiler has not laid out.
    Incomplete {
        name: String,
    },
    Opaque {
        name: String,
        bytes: usize,
        obstacle: Obstacle,
    },
}

/// A member of a struct, or a base class, which has no name.
pub struct Member {
    pub name: Option<String>,
    pub offset: usize,
    pub of: Id,
}

impl Types {
    pub fn get(&self, id: Id) -> Option<&Entry> {
        self.0.get(&id?)
    }

    /// A C++ parameter. Its text is made up from its type, for want of the source's.
    pub fn parameter(&self, name: Option<String>, id: Id) -> Declaration {
        let (indirections, is_const, end) = self.behind_pointers(id);
        let layout = self.layout(end);
        let text = format!(
            "{}{}{} {}",
            if is_const { "const " } else { "" },
            self.name(end).unwrap_or("void"),
            "*".repeat(indirections),
            name.as_deref().unwrap_or_default()
        );
        Declaration::new(text.trim_end().into(), name, indirections, is_const, layout)
    }

    /// The name of the struct behind a parameter, if only its definition is missing.
    pub fn incomplete_struct(&self, id: Id) -> Option<&str> {
        let (_, _, end) = self.behind_pointers(id);
        match self.chain(end).last()? {
            Entry::Incomplete { name } if self.layout(end).is_none() => Some(name),
            _ => None,
        }
    }

    /// The parameters of the function that a pointer points to.
    pub fn function_behind(&self, id: Id) -> Option<&[Id]> {
        match self.chain(id).last()? {
            Entry::Function(parameters) => Some(parameters),
            _ => None,
        }
    }

    /// `None` for `void` and for an incomplete struct.
    pub fn layout(&self, id: Id) -> Option<Layout> {
        let mut layout = self.layout_without_parts(id)?;
        if layout.obstacle() == Some(Obstacle::Pointer) {
            let (parts, is_whole) = self.parts(id, Layout::MAX_BYTES);
            layout.parts = if is_whole { parts } else { Vec::new() };
        }
        Some(layout)
    }

    pub(crate) fn layout_without_parts(&self, id: Id) -> Option<Layout> {
        let name = self.name(id).unwrap_or_default().to_owned();
        let bytes = self.bytes(id, 0)?;
        let mut fields = Vec::new();
        let listed = match bytes {
            ..=Layout::MAX_BYTES => self.add_fields(id, 0, &mut fields, 0),
            _ => Err(Obstacle::TooLarge),
        };
        let is_inside = |field: &Field| field.offset + field.number.bytes() <= bytes;
        let is_vector = |entry: &Entry| entry.name().and_then(Layout::built_in).is_some();
        let kind = match listed {
            Err(obstacle) => Kind::Opaque(obstacle),
            Ok(()) if fields.is_empty() || !fields.iter().all(is_inside) => {
                Kind::Opaque(Obstacle::NoNumbers)
            }
            Ok(()) if self.number(id).is_some() => Kind::Number,
            Ok(()) if self.chain(id).any(is_vector) => Kind::Vector,
            Ok(()) => Kind::Struct,
        };
        if let Kind::Opaque(_) = kind {
            fields.clear();
        }
        Some(Layout { name, bytes, kind, fields, parts: Vec::new() })
    }

    /// An entry, and then what it is an alias, a qualified form, an array or a pointer of.
    pub(crate) fn chain(&self, id: Id) -> impl Iterator<Item = &Entry> {
        let next = move |entry: &&Entry| match **entry {
            Entry::Alias { of, .. }
            | Entry::Qualified { of, .. }
            | Entry::Array { of, .. }
            | Entry::Pointer(of) => self.get(of),
            _ => None,
        };
        std::iter::successors(self.get(id), next).take(MAX_DEPTH)
    }

    /// How many pointers there are, whether the last points to `const`, and the type that it points
    /// to. In `float (*rows)[4]`, that is `float`.
    pub(crate) fn behind_pointers(&self, id: Id) -> (usize, bool, Id) {
        let (mut pointers, mut is_const, mut end) = (0, false, id);
        for entry in self.chain(id) {
            match *entry {
                Entry::Pointer(to) => (pointers, is_const, end) = (pointers + 1, false, to),
                Entry::Array { of, .. } => end = of,
                Entry::Qualified { is_const: true, .. } => is_const = true,
                _ => {}
            }
        }
        (pointers, is_const, end)
    }

    fn name(&self, id: Id) -> Option<&str> {
        self.chain(id).find_map(Entry::name)
    }

    /// The number that it is, through any aliases.
    pub(crate) fn number(&self, id: Id) -> Option<Number> {
        for entry in self.chain(id) {
            let named = entry.name().and_then(Number::by_name_alone);
            match *entry {
                Entry::Number { number, .. } => return named.or(Some(number)),
                Entry::Pointer(_) | Entry::Array { .. } => return None,
                _ if named.is_some() => return named,
                _ => {}
            }
        }
        None
    }

    pub(crate) fn bytes(&self, id: Id, depth: usize) -> Option<usize> {
        if let Some(number) = self.number(id) {
            return Some(number.bytes());
        }
        match *self.get(id).filter(|_| depth < MAX_DEPTH)? {
            Entry::Alias { of, .. } | Entry::Qualified { of, .. } => self.bytes(of, depth + 1),
            Entry::Pointer(_) => Some(size_of::<u64>()),
            Entry::Array { of, ref lens } => {
                Some(self.bytes(of, depth + 1)?.saturating_mul(product(lens)))
            }
            Entry::Struct { bytes, .. } | Entry::Opaque { bytes, .. } => Some(bytes),
            Entry::Number { .. } | Entry::Function(_) | Entry::Incomplete { .. } => None,
        }
    }

    fn add_fields(
        &self,
        id: Id,
        offset: usize,
        fields: &mut Vec<Field>,
        depth: usize,
    ) -> Result<(), Obstacle> {
        if depth > MAX_DEPTH || offset > Layout::MAX_BYTES || fields.len() > Layout::MAX_BYTES {
            return Err(Obstacle::TooLarge);
        }
        if let Some(number) = self.number(id) {
            fields.push(Field { number, offset });
            return Ok(());
        }
        let mut add =
            |id, start: usize| self.add_fields(id, offset.saturating_add(start), fields, depth + 1);
        match self.get(id) {
            Some(Entry::Alias { of, .. } | Entry::Qualified { of, .. }) => add(*of, 0),
            Some(Entry::Array { of, lens }) => {
                let step =
                    self.bytes(*of, 0).filter(|step| *step > 0).ok_or(Obstacle::NoNumbers)?;
                (0..product(lens)).try_for_each(|index| add(*of, index.saturating_mul(step)))
            }
            Some(Entry::Struct { members, .. }) => {
                members.iter().try_for_each(|member| add(member.of, member.offset))
            }
            Some(Entry::Pointer(_)) => Err(Obstacle::Pointer),
            Some(Entry::Opaque { obstacle, .. }) => Err(*obstacle),
            Some(Entry::Number { .. } | Entry::Function(_) | Entry::Incomplete { .. }) | None => {
                Err(Obstacle::NoNumbers)
            }
        }
    }
}

pub(crate) fn product(lens: &[usize]) -> usize {
    lens.iter().copied().fold(1, usize::saturating_mul)
}

impl Entry {
    /// A compiler's own type, which is opaque if it is none of our numbers.
    pub fn of_number(name: String, bytes: usize, number: Option<Number>) -> Self {
        match number {
            Some(number) => Self::Number { name, number },
            None => Self::Opaque { name, bytes, obstacle: Obstacle::NoNumbers },
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Number { name, .. }
            | Self::Alias { name, .. }
            | Self::Struct { name, .. }
            | Self::Incomplete { name }
            | Self::Opaque { name, .. } => Some(name),
            Self::Qualified { .. } | Self::Pointer(_) | Self::Array { .. } | Self::Function(_) => {
                None
            }
        }
    }
}

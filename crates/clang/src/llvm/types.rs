//! Types, and how they lie in memory.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::cursor::{Cursor, Read};
use crate::error::Error;

/// How deeply types, and constants, may nest.
pub const MAX_DEPTH: usize = 64;
const MAX_BYTES: u64 = 1 << 40;
/// How many parts a value in registers may have.
const MAX_PARTS: u64 = 4096;

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: Kind,
    /// That of a named struct, such as `%struct.float4`.
    pub name: Option<Rc<str>>,
    is_pointer: bool,
    pub bytes: u64,
    pub align: u64,
    /// The type itself, and all that it holds at any depth.
    parts: u64,
    depth: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Void,
    /// Of this many bits. A pointer is one of 64.
    Integer(u32),
    Float(u32),
    Array(u64, Rc<Type>),
    /// Each field, after its offset.
    Struct(Rc<[(u64, Type)]>),
}

impl Type {
    pub const VOID: Self = Self {
        kind: Kind::Void,
        name: None,
        is_pointer: false,
        bytes: 0,
        align: 1,
        parts: 1,
        depth: 0,
    };

    pub fn integer(bits: u32) -> Self {
        Self::scalar(Kind::Integer(bits), bits)
    }

    fn scalar(kind: Kind, bits: u32) -> Self {
        let bytes = bits.div_ceil(8).next_power_of_two().into();
        Self { kind, name: None, is_pointer: false, bytes, align: bytes, parts: 1, depth: 0 }
    }

    fn array(length: u64, element: Self) -> Read<Self> {
        let array = Self {
            bytes: element.bytes.saturating_mul(length),
            align: element.align,
            parts: element.parts.saturating_mul(length).saturating_add(1),
            depth: element.depth + 1,
            name: None,
            is_pointer: false,
            kind: Kind::Array(length, Rc::new(element)),
        };
        array.within_limits()
    }

    pub fn structure(fields: Vec<Self>, is_packed: bool) -> Read<Self> {
        let mut whole = Self::VOID;
        let mut placed = Vec::new();
        for field in fields {
            let align = if is_packed { 1 } else { field.align };
            let offset = whole.bytes.next_multiple_of(align);
            whole.bytes = offset + field.bytes;
            whole.align = whole.align.max(align);
            whole.parts = whole.parts.saturating_add(field.parts);
            whole.depth = whole.depth.max(field.depth + 1);
            whole = whole.within_limits()?;
            placed.push((offset, field));
        }
        whole.bytes = whole.bytes.next_multiple_of(whole.align);
        Ok(Self { kind: Kind::Struct(placed.into()), ..whole })
    }

    fn within_limits(self) -> Read<Self> {
        if self.bytes > MAX_BYTES || self.depth > MAX_DEPTH {
            return Err(too_large());
        }
        Ok(self)
    }

    /// Zero unless it is a number or a pointer.
    pub fn bits(&self) -> u32 {
        match self.kind {
            Kind::Integer(bits) | Kind::Float(bits) => bits,
            _ => 0,
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self.kind, Kind::Float(_))
    }

    /// Whether it is a named struct, or holds one.
    pub fn has_named_struct(&self) -> bool {
        self.name.is_some() || self.holds_named_struct()
    }

    pub fn holds_named_struct(&self) -> bool {
        match &self.kind {
            Kind::Array(_, element) => element.has_named_struct(),
            Kind::Struct(fields) => fields.iter().any(|(_, field)| field.has_named_struct()),
            Kind::Void | Kind::Integer(_) | Kind::Float(_) => false,
        }
    }

    /// How IR spells it, if it is a number.
    pub fn number(&self) -> Option<String> {
        match self.kind {
            Kind::Integer(bits @ (8 | 16 | 32 | 64)) if !self.is_pointer => {
                Some(format!("i{bits}"))
            }
            Kind::Float(32) => Some("float".into()),
            Kind::Float(_) => Some("double".into()),
            _ => None,
        }
    }

    /// The offset and the type of a field or an element.
    pub fn member(&self, index: u64) -> Read<(u64, &Self)> {
        let member = match &self.kind {
            Kind::Array(length, element) if index < *length => {
                Some((index * element.bytes, &**element))
            }
            Kind::Struct(fields) if index < fields.len() as u64 => {
                let (offset, field) = &fields[index as usize];
                Some((*offset, field))
            }
            _ => None,
        };
        member.ok_or_else(|| Error::damaged(format!("a type has no member {index}")))
    }

    /// The numbers and pointers that it consists of, each after its offset.
    pub fn scalars(&self) -> Read<Vec<(u64, Self)>> {
        if self.parts > MAX_PARTS {
            return Err(Error::not_available("a value with thousands of members"));
        }
        let mut scalars = Vec::new();
        self.add_scalars(0, &mut scalars);
        Ok(scalars)
    }

    fn add_scalars(&self, start: u64, scalars: &mut Vec<(u64, Self)>) {
        match &self.kind {
            Kind::Void => {}
            Kind::Integer(_) | Kind::Float(_) => scalars.push((start, self.clone())),
            Kind::Array(length, element) => {
                for index in 0..*length {
                    element.add_scalars(start + index * element.bytes, scalars);
                }
            }
            Kind::Struct(fields) => {
                for (offset, field) in fields.iter() {
                    field.add_scalars(start + offset, scalars);
                }
            }
        }
    }
}

fn too_large() -> Error {
    Error::not_available("a type that is so large, or so deeply nested")
}

/// A module's named types. Each is read when it is first used.
#[derive(Default)]
pub struct Types<'a> {
    definitions: HashMap<&'a str, &'a str>,
    known: RefCell<HashMap<&'a str, Type>>,
}

const UNAVAILABLE: [&str; 5] = ["half", "bfloat", "fp128", "x86_fp80", "token"];

pub fn starts_a_type(token: &str) -> bool {
    let is_integer = token.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    is_integer
        || token.starts_with(['%', '[', '{', '<'])
        || ["void", "ptr", "float", "double", "metadata"].contains(&token)
        || UNAVAILABLE.contains(&token)
}

impl<'a> Types<'a> {
    pub fn of(ir: &'a str) -> Self {
        let named = ir.lines().filter(|line| line.starts_with('%'));
        let definitions = named.filter_map(|line| line.split_once(" = type ")).collect();
        Self { definitions, ..Self::default() }
    }

    /// Passes any attributes that stand before the type.
    pub fn read(&self, cursor: &mut Cursor<'a>) -> Read<Type> {
        while !starts_a_type(cursor.peek()) {
            cursor.skip_attribute()?;
        }
        self.nested(cursor, 0)
    }

    fn nested(&self, cursor: &mut Cursor<'a>, depth: usize) -> Read<Type> {
        if depth > MAX_DEPTH {
            return Err(too_large());
        }
        let inner = |cursor: &mut Cursor<'a>| self.nested(cursor, depth + 1);
        match cursor.take()? {
            "void" | "metadata" | "opaque" => Ok(Type::VOID),
            "float" => Ok(Type::scalar(Kind::Float(32), 32)),
            "double" => Ok(Type::scalar(Kind::Float(64), 64)),
            "ptr" => {
                if cursor.peek() == "addrspace" {
                    cursor.skip_attribute()?;
                }
                Ok(Type { is_pointer: true, ..Type::integer(64) })
            }
            "[" => {
                let length = cursor.number()?;
                cursor.expect("x")?;
                let element = inner(cursor)?;
                cursor.expect("]")?;
                Type::array(length, element)
            }
            "{" => Type::structure(cursor.list("}", inner)?, false),
            "<" if cursor.eat("{") => {
                let fields = cursor.list("}", inner)?;
                cursor.expect(">")?;
                Type::structure(fields, true)
            }
            "<" => Err(Error::not_available("a vector type of clang's own")),
            name if name.starts_with('%') => self.named(name, depth),
            name if UNAVAILABLE.contains(&name) => {
                Err(Error::not_available(format!("the compiler's own type `{name}`")))
            }
            name => match name.strip_prefix('i').and_then(|bits| bits.parse().ok()) {
                Some(bits @ 1..=64) => Ok(Type::integer(bits)),
                Some(65..) => Err(Error::not_available("an integer of more than 64 bits")),
                _ => Err(Error::damaged(format!("`{name:.40}` is no type"))),
            },
        }
    }

    fn named(&self, name: &'a str, depth: usize) -> Read<Type> {
        if let Some(known) = self.known.borrow().get(name) {
            return Ok(known.clone());
        }
        let definition = self.definitions.get(name);
        let definition =
            definition.ok_or_else(|| Error::damaged(format!("`{name:.40}` is not defined")))?;
        let ty = Type {
            name: Some(name.into()),
            ..self.nested(&mut Cursor::new(definition), depth + 1)?
        };
        self.known.borrow_mut().insert(name, ty.clone());
        Ok(ty)
    }
}

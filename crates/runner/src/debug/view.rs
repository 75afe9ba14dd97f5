//! A paused block's variables and memory, by the names and types that the source gives them.

use std::fmt;
use std::ops::Range;

use first_kernel_sim::debug::{Area, Paused, WarpAccess};
use first_kernel_types::variables::Variables;
use first_kernel_types::{Holds, Layout, Number};
use serde::{Serialize, Serializer};

use crate::value::Value;

pub struct View {
    pub variables: Variables,
    pub memories: Vec<Memory>,
}

/// A buffer, or a variable that all threads of a block see.
pub struct Memory {
    pub area: Area,
    pub name: String,
    pub kind: MemoryKind,
    pub element: Layout,
    /// If not, its elements are words, which are shown in hexadecimal.
    pub is_typed: bool,
    pub len: usize,
    pub width: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryKind {
    Shared,
    Constant,
    Variable,
    Buffer,
}

/// One number or pointer of a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub variable: usize,
    pub part: usize,
}

#[derive(Clone)]
pub enum Shown {
    Unset,
    Truth(bool),
    Number(Value),
    /// A pointer, or a struct.
    Text(String),
}

impl View {
    /// Those of a scope, in the order of the source. A variable hides any outer one of its name.
    pub fn names(&self, scope: Option<usize>) -> Vec<Name> {
        let locals = &self.variables.locals;
        let mut visible: Vec<usize> = Vec::new();
        for variable in self.variables.in_scope(scope) {
            if visible.iter().all(|inner| locals[*inner].name != locals[variable].name) {
                visible.push(variable);
            }
        }
        let parts = |variable: usize| {
            (0..locals[variable].parts.len()).map(move |part| Name { variable, part })
        };
        visible.into_iter().rev().flat_map(parts).collect()
    }

    pub fn spelling(&self, name: Name) -> String {
        let local = &self.variables.locals[name.variable];
        local.name.clone() + &local.parts[name.part].path
    }

    /// `None` if it is unset. It must be in the lane's scope.
    pub fn bits(&self, name: Name, lane: usize, now: &mut Paused) -> Option<u64> {
        let part = &self.variables.locals[name.variable].parts[name.part];
        now.variable(name.variable, lane, part.offset..part.end())
    }

    pub fn show(&self, name: Name, bits: Option<u64>, lane: usize, now: &Paused) -> Shown {
        match (bits, &self.variables.locals[name.variable].parts[name.part].holds) {
            (None, _) => Shown::Unset,
            (Some(bits), Holds::Number(number)) => Shown::of_number(*number, bits),
            (Some(0), Holds::Pointer(_)) => Shown::Text("nullptr".into()),
            (Some(address), Holds::Pointer(_)) => {
                Shown::Text(self.pointer(address, lane, now).unwrap_or("(a pointer)".into()))
            }
        }
    }

    fn pointer(&self, address: u64, lane: usize, now: &Paused) -> Option<String> {
        let (area, offset) = now.pointee(lane, address)?;
        let memory = &self.memories[self.place_of(area)?];
        let size = memory.element.bytes as i64;
        let start = format!("&{}[{}]", memory.name, offset.div_euclid(size));
        Some(match offset.rem_euclid(size) {
            0 => start,
            bytes => format!("{start} + {bytes} bytes"),
        })
    }

    pub fn place_of(&self, area: Area) -> Option<usize> {
        self.memories.iter().position(|memory| memory.area == area)
    }

    /// The place of the memory that one lane's access aims at, and its elements there.
    pub fn elements(&self, access: &WarpAccess, lane: usize) -> Option<(usize, Range<i64>)> {
        let place = self.place_of(access.area?)?;
        let (first, size) =
            (access.offsets[lane] as i64, self.memories[place].element.bytes as i64);
        let last = first.saturating_add(access.bytes as i64 - 1);
        Some((place, first.div_euclid(size)..last.div_euclid(size) + 1))
    }
}

impl Memory {
    /// Each number of an element, unless it is undefined.
    pub fn bits(&self, element: usize, now: &mut Paused) -> Vec<Option<u64>> {
        let start = |offset| element * self.element.bytes + offset;
        let fields = self.element.fields.iter();
        fields
            .map(|field| {
                now.memory(
                    self.area,
                    start(field.offset)..start(field.offset) + field.number.bytes(),
                )
            })
            .collect()
    }

    pub fn show(&self, bits: &[Option<u64>]) -> Shown {
        let fields = self.element.fields.iter().zip(bits);
        let numbers = Vec::from_iter(fields.map(|(field, bits)| {
            bits.map_or(Shown::Unset, |bits| Shown::of_number(field.number, bits))
        }));
        match &numbers[..] {
            _ if bits.iter().all(Option::is_none) => Shown::Unset,
            [only] if self.is_typed => only.clone(),
            _ if self.is_typed => Shown::Text(format!(
                "{{{}}}",
                Vec::from_iter(numbers.iter().map(Shown::to_string)).join(", ")
            )),
            _ => Shown::Text(format!("{:#010x}", bits[0].unwrap_or(0))),
        }
    }
}

impl Shown {
    fn of_number(number: Number, bits: u64) -> Self {
        match number {
            Number::Bool => Self::Truth(bits & 1 != 0),
            _ => Self::Number(Value::read(number, &bits.to_le_bytes())),
        }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => f.write_str("?"),
            Self::Truth(truth) => truth.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unset => serializer.serialize_none(),
            Self::Truth(truth) => serializer.serialize_bool(*truth),
            Self::Number(value) => value.serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

/// The lanes of a mask, in order.
pub fn lanes_of(mask: u32) -> impl Iterator<Item = usize> {
    (0..32).filter(move |lane| mask >> lane & 1 != 0)
}

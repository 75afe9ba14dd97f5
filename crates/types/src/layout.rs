//! How the values of a type lie in memory.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Number, Part};

/// A type that is no pointer.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Layout {
    /// What the source calls it, such as `unsigned int`.
    pub name: String,
    /// Its size, with any padding.
    pub bytes: usize,
    pub kind: Kind,
    /// Its numbers, in the order of the source. Only an opaque type has none.
    pub fields: Vec<Field>,
    /// Its numbers and pointers, if only those pointers make it opaque.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Kind {
    Number,
    /// One of CUDA's, such as `float4`.
    Vector,
    /// A struct or an array of numbers.
    Struct,
    Opaque(Obstacle),
}

/// Why a type is more than a list of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Obstacle {
    Pointer,
    BitField,
    Union,
    TooLarge,
    NoNumbers,
}

/// One number in a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Field {
    pub number: Number,
    /// Its first byte.
    pub offset: usize,
}

impl Layout {
    /// A larger type is opaque. It is also CUDA's usual limit on a kernel's parameters.
    pub const MAX_BYTES: usize = 4096;

    /// One number, or a vector of `count`.
    pub fn of_numbers(name: &str, number: Number, count: usize) -> Self {
        let field = |index| Field { number, offset: index * number.bytes() };
        Self {
            name: name.into(),
            bytes: count * number.bytes(),
            kind: if count == 1 { Kind::Number } else { Kind::Vector },
            fields: (0..count).map(field).collect(),
            parts: Vec::new(),
        }
    }

    /// A number or a vector that needs no definition, such as `unsigned int` or `float4`.
    pub fn built_in(name: &str) -> Option<Self> {
        let unscoped = name.trim_start_matches("cuda::").trim_start_matches("std::");
        let words = Vec::from_iter(unscoped.split_whitespace().filter(|word| *word != "const"));
        let name = words.join(" ");
        if let Some(number) = Number::built_in(&words) {
            return Some(Self::of_numbers(&name, number, 1));
        }
        if name == "dim3" {
            return Some(Self::of_numbers(&name, Number::U32, 3));
        }
        let stem = name.strip_suffix(['1', '2', '3', '4'])?;
        Some(Self::of_numbers(&name, Number::built_in(&[stem])?, name[stem.len()..].parse().ok()?))
    }

    /// The number that it is, if it is just one.
    pub fn number(&self) -> Option<Number> {
        self.fields.first().filter(|_| self.kind == Kind::Number).map(|field| field.number)
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        match self.kind {
            Kind::Opaque(obstacle) => Some(obstacle),
            Kind::Number | Kind::Vector | Kind::Struct => None,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pointer => write!(f, "a struct that has pointers"),
            Self::BitField => write!(f, "a struct that has bit fields"),
            Self::Union => write!(f, "a union, or a struct that has one"),
            Self::TooLarge => write!(f, "a struct of more than {} bytes", Layout::MAX_BYTES),
            Self::NoNumbers => write!(f, "a type that holds anything but plain numbers"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_names_have_their_numbers() {
        let cases = [
            ("unsigned", Some((Number::U32, 1))),
            ("long unsigned long int", Some((Number::U64, 1))),
            ("cuda::std::int16_t", Some((Number::I16, 1))),
            ("const uchar4", Some((Number::U8, 4))),
            ("__nv_bfloat16", Some((Number::Bf16, 1))),
            ("__nv_bfloat162", Some((Number::Bf16, 2))),
            ("long double", None),
            ("Vec3", None),
            ("", None),
        ];
        for (name, expected) in cases {
            let found = Layout::built_in(name).map(|one| (one.fields[0].number, one.fields.len()));
            assert_eq!(found, expected, "{name}");
        }
    }
}

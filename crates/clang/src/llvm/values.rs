//! Operands. A constant expression is worked out as it is read.

use super::cursor::{Cursor, Read, unescape};
use super::model::{Op, Operand, Value};
use super::types::{Kind, MAX_DEPTH, Type, Types};
use crate::error::Error;

const CASTS: [&str; 5] = ["addrspacecast", "bitcast", "inttoptr", "ptrtoint", "trunc"];
const OTHER_WORDS: [&str; 11] = [
    "true",
    "false",
    "null",
    "undef",
    "poison",
    "zeroinitializer",
    "getelementptr",
    "add",
    "sub",
    "xor",
    "asm",
];

pub fn starts_a_value(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || "%@!-{[<".contains(c))
        || token.starts_with("c\"")
        || CASTS.contains(&token)
        || OTHER_WORDS.contains(&token)
}

#[derive(Clone, Copy)]
pub struct Values<'t, 'a> {
    pub types: &'t Types<'a>,
    depth: usize,
}

impl<'t, 'a> Values<'t, 'a> {
    pub fn new(types: &'t Types<'a>) -> Self {
        Self { types, depth: 0 }
    }

    pub fn operand(self, cursor: &mut Cursor<'a>) -> Read<Operand<'a>> {
        let ty = self.types.read(cursor)?;
        self.of_type(cursor, &ty)
    }

    pub fn next_operand(self, cursor: &mut Cursor<'a>) -> Read<Operand<'a>> {
        cursor.expect(",")?;
        self.operand(cursor)
    }

    pub fn of_type(self, cursor: &mut Cursor<'a>, ty: &Type) -> Read<Operand<'a>> {
        if self.depth > MAX_DEPTH {
            return Err(Error::damaged("a constant is nested too deeply"));
        }
        let inner = Self { depth: self.depth + 1, ..self };
        Ok(Operand { ty: ty.clone(), value: inner.value(cursor, ty)? })
    }

    fn value(self, cursor: &mut Cursor<'a>, ty: &Type) -> Read<Value<'a>> {
        let members = |cursor: &mut Cursor<'a>, end| {
            cursor.list(end, |cursor| self.operand(cursor)).map(Value::Members)
        };
        let token = cursor.take()?;
        Ok(match token {
            "true" => Value::Bits(u64::MAX),
            "false" | "null" => Value::Bits(0),
            "zeroinitializer" => Value::Zero,
            "undef" | "poison" => Value::Undefined,
            "{" => members(cursor, "}")?,
            "[" => members(cursor, "]")?,
            "<" => {
                cursor.expect("{")?;
                let packed = members(cursor, "}")?;
                cursor.expect(">")?;
                packed
            }
            "getelementptr" | "add" | "sub" | "xor" => self.expression(token, cursor)?,
            _ if CASTS.contains(&token) => {
                cursor.expect("(")?;
                let source = self.operand(cursor)?;
                cursor.expect("to")?;
                self.types.read(cursor)?;
                cursor.expect(")")?;
                source.value
            }
            _ if token.starts_with("c\"") => Value::Text(unescape(token)),
            _ if token.starts_with('%') => Value::Local(&token[1..]),
            _ if token.starts_with('@') => Value::Global(&token[1..], 0),
            _ if token.starts_with('!') => Value::Undefined,
            _ => {
                let not_a_value = || Error::damaged(format!("`{token:.40}` is no value"));
                Value::Bits(number(token, ty).ok_or_else(not_a_value)?)
            }
        })
    }

    fn expression(self, name: &str, cursor: &mut Cursor<'a>) -> Read<Value<'a>> {
        while !cursor.eat("(") {
            if cursor.take()? == "inrange" {
                cursor.skip_brackets()?;
            }
        }
        let (left, right) = if name == "getelementptr" {
            match self.address(cursor)? {
                Op::Address { base, offset, indices, .. } if indices.is_empty() => {
                    (base.value, Value::Bits(offset as u64))
                }
                _ => return Err(unavailable_arithmetic()),
            }
        } else {
            (self.operand(cursor)?.value, self.next_operand(cursor)?.value)
        };
        cursor.expect(")")?;
        Ok(match (name, left, right) {
            ("sub", Value::Global(one, a), Value::Global(other, b)) if one == other => {
                Value::Bits(a.wrapping_sub(b) as u64)
            }
            ("sub" | "xor", ..) => return Err(unavailable_arithmetic()),
            (_, Value::Global(name, a), Value::Bits(b)) => {
                Value::Global(name, a.wrapping_add(b as i64))
            }
            (_, Value::Bits(a), Value::Bits(b)) => Value::Bits(a.wrapping_add(b)),
            _ => return Err(unavailable_arithmetic()),
        })
    }

    /// What follows `getelementptr`.
    pub fn address(self, cursor: &mut Cursor<'a>) -> Read<Op<'a>> {
        let source = self.types.read(cursor)?;
        let mut ty = source.clone();
        let base = self.next_operand(cursor)?;
        let mut offset = 0i64;
        let mut indices = Vec::new();
        let mut is_first = true;
        while cursor.eat_comma_before_operand() {
            let index = self.operand(cursor)?;
            match (&ty.kind, index.constant()) {
                _ if is_first => is_first = false,
                (Kind::Array(_, element), _) => ty = Type::clone(element),
                (Kind::Struct(_), Some(field)) => {
                    let (start, member) = ty.member(field)?;
                    offset = offset.wrapping_add(start as i64);
                    ty = member.clone();
                    continue;
                }
                _ => return Err(Error::damaged("an index does not fit its type")),
            }
            match index.constant() {
                Some(count) => offset = offset.wrapping_add(count.wrapping_mul(ty.bytes) as i64),
                None => indices.push((index, ty.bytes as i64)),
            }
        }
        Ok(Op::Address { source, base, offset, indices })
    }
}

fn unavailable_arithmetic() -> Error {
    Error::not_available("such arithmetic on a variable's address")
}

/// A `float` is written as the `double` of the same value.
fn number(token: &str, ty: &Type) -> Option<u64> {
    if !ty.is_float() {
        return token.parse::<i64>().ok().map(|value| value as u64);
    }
    let double = match token.strip_prefix("0x") {
        Some(digits) => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
        None => token.parse().ok()?,
    };
    let bits = double.to_bits();
    Some(match ty.bits() {
        64 => bits,
        // A cast need not keep the bits of a NaN.
        _ if double.is_nan() => bits >> 63 << 31 | 0x7f80_0000 | bits >> 29 & 0x7f_ffff,
        _ => (double as f32).to_bits().into(),
    })
}

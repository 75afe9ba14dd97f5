//! The one list of number types.

use serde::{Deserialize, Serialize};

/// C's types for numbers, by Rust's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Number {
    /// One byte, which is 0 or 1.
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    /// `ptrdiff_t`
    Isize,
    /// `size_t`
    Usize,
    /// `__half`
    F16,
    /// `__nv_bfloat16`
    Bf16,
    F32,
    F64,
}

use Number::*;

/// `long` follows the host's compiler.
const LONG_BYTES: usize = if cfg!(windows) { 4 } else { 8 };

impl Number {
    /// The integer type of this size, if there is one.
    pub fn integer(bytes: usize, is_signed: bool) -> Option<Self> {
        let candidates = if is_signed { [I8, I16, I32, I64] } else { [U8, U16, U32, U64] };
        candidates.into_iter().find(|number| number.bytes() == bytes)
    }

    /// `float` or `double`, if one has this size.
    pub fn float(bytes: usize) -> Option<Self> {
        [F32, F64].into_iter().find(|number| number.bytes() == bytes)
    }

    /// Its size on a GPU.
    pub fn bytes(self) -> usize {
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 | F16 | Bf16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | Isize | Usize | F64 => 8,
        }
    }

    /// Whether it is a floating-point type, of any size.
    pub fn is_float(self) -> bool {
        matches!(self, F16 | Bf16 | F32 | F64)
    }

    /// Whether it is an integer type that has values below zero.
    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64 | Isize)
    }

    /// Rust's name for it, unless Rust has no such type.
    pub fn rust_name(self) -> Option<&'static str> {
        Some(match self {
            Bool => "bool",
            I8 => "i8",
            U8 => "u8",
            I16 => "i16",
            U16 => "u16",
            I32 => "i32",
            U32 => "u32",
            I64 => "i64",
            U64 => "u64",
            Isize => "isize",
            Usize => "usize",
            F32 => "f32",
            F64 => "f64",
            F16 | Bf16 => return None,
        })
    }

    /// The names that say more than their definitions: to a compiler, a `__half` is a struct.
    pub(crate) fn by_name_alone(name: &str) -> Option<Self> {
        Some(match name {
            "size_t" | "usize" => Usize,
            "ptrdiff_t" | "isize" => Isize,
            "__half" => F16,
            "__nv_bfloat16" => Bf16,
            _ => return None,
        })
    }

    /// The type that C, its standard headers or CUDA's call by these words.
    pub(crate) fn built_in(words: &[&str]) -> Option<Self> {
        const KEYWORDS: [&str; 6] = ["signed", "unsigned", "char", "short", "int", "long"];
        let has = |word| words.contains(&word);
        if !words.is_empty() && words.iter().all(|word| KEYWORDS.contains(word)) {
            let bytes = match words.iter().filter(|word| **word == "long").count() {
                0 if has("char") => 1,
                0 if has("short") => 2,
                0 => 4,
                1 => LONG_BYTES,
                _ => 8,
            };
            return Self::integer(bytes, !has("unsigned"));
        }
        let [name] = *words else { return None };
        Some(match name {
            "bool" => Bool,
            "float" => F32,
            "double" => F64,
            "int8_t" => I8,
            "int16_t" => I16,
            "int32_t" => I32,
            "int64_t" | "intptr_t" | "ssize_t" | "longlong" => I64,
            "uint8_t" | "uchar" => U8,
            "uint16_t" | "ushort" => U16,
            "uint32_t" | "uint" => U32,
            "uint64_t" | "uintptr_t" | "ulonglong" => U64,
            "ulong" => Self::integer(LONG_BYTES, false)?,
            "half" => F16,
            "nv_bfloat16" => Bf16,
            _ => Self::by_name_alone(name)?,
        })
    }
}

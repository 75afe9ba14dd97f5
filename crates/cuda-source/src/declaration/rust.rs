//! A Rust kernel's parameters, from the comments that `#[kernel]` leaves in its PTX, and how their
//! types lie in memory.

use super::layout::{DeclaredType, Layout, MAX_BYTES, MAX_DEPTH, Scalar, append, tokens};
use super::{Declaration, Number};

/// The kernel's name, `slice` or `value`, a size and the declaration follow.
const COMMENT: &str = "//@parameter ";

const NUMBERS: [(&str, Number, Scalar); 12] = [
    ("i8", Number::I8, Scalar::Signed(1)),
    ("u8", Number::U8, Scalar::Unsigned(1)),
    ("i16", Number::I16, Scalar::Signed(2)),
    ("u16", Number::U16, Scalar::Unsigned(2)),
    ("i32", Number::I32, Scalar::Signed(4)),
    ("u32", Number::U32, Scalar::Unsigned(4)),
    ("i64", Number::I64, Scalar::Signed(8)),
    ("u64", Number::U64, Scalar::Unsigned(8)),
    ("isize", Number::Isize, Scalar::Signed(8)),
    ("usize", Number::Usize, Scalar::Unsigned(8)),
    ("f32", Number::F32, Scalar::F32),
    ("f64", Number::F64, Scalar::F64),
];

/// What only a Rust kernel says of a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RustType {
    /// The value's type, or that of a buffer's elements.
    pub element: String,
    /// The size of that.
    pub bytes: usize,
    /// It is a buffer that the kernel can write to.
    pub is_written: bool,
}

/// Each parameter in the PTX, with its kernel's name.
pub fn declared_in(ptx: &str) -> Vec<(String, Declaration)> {
    ptx.lines().filter_map(|line| read(line.strip_prefix(COMMENT)?)).collect()
}

fn read(comment: &str) -> Option<(String, Declaration)> {
    let [kernel, kind, bytes, text] = comment.splitn(4, ' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (name, written) = text.split_once(": ")?;
    let is_buffer = kind == "slice";
    let element = match is_buffer {
        true => written.split_once(['[', '<'])?.1.strip_suffix([']', '>'])?,
        false => written,
    };
    let is_written = is_buffer && (!written.starts_with('&') || element.contains("Atomic"));
    let declaration = Declaration {
        text: text.into(),
        name: Some(name.into()),
        number: number(element).map(|(number, _)| number),
        indirections: is_buffer.into(),
        rust: Some(RustType { element: element.into(), bytes: bytes.parse().ok()?, is_written }),
    };
    Some((kernel.into(), declaration))
}

/// An atomic is stored as its number is.
fn number(name: &str) -> Option<(Number, Scalar)> {
    let name = name.rsplit("::").next()?;
    let name = name.strip_prefix("Atomic").map_or(name.into(), str::to_lowercase);
    NUMBERS.iter().find(|known| known.0 == name).map(|known| (known.1, known.2))
}

/// A layout counts only if rustc found the same size.
pub fn declared_type(rust: &RustType, pointers: usize, code: &str) -> DeclaredType {
    let layout = lay_out(&tokens(&rust.element), &tokens(code), 0)
        .filter(|layout| layout.bytes == rust.bytes)
        .map(|layout| Layout { name: rust.element.clone(), ..layout });
    DeclaredType { layout, pointers, is_const: !rust.is_written }
}

/// A number, an array, an alias or a `#[repr(C)]` struct.
fn lay_out(written: &[&str], code: &[&str], depth: usize) -> Option<Layout> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut whole = Layout { name: String::new(), bytes: 0, alignment: 1, fields: Vec::new() };
    if let ["[", element @ .., ";", length, "]"] = written {
        let element = lay_out(element, code, depth + 1)?;
        let length = meaning(code, "const", length).unwrap_or(std::slice::from_ref(length));
        for _ in 0..length.concat().parse().ok()? {
            append(&mut whole, &element)?;
        }
    } else {
        let name = *written.last()?;
        if let Some((_, scalar)) = number(name) {
            return Some(Layout::of_numbers(name, scalar, 1));
        } else if name == "bool" {
            return Some(Layout::of_numbers(name, Scalar::Bool, 1));
        } else if let Some(aliased) = meaning(code, "type", name) {
            return lay_out(aliased, code, depth + 1);
        }
        let at = code.windows(3).position(|words| words == ["struct", name, "{"])?;
        let attributes = code[..at].rsplit(|token| matches!(*token, "}" | ";")).next()?;
        if !attributes.contains(&"C") || attributes.contains(&"packed") {
            return None;
        }
        if let Some(words) = attributes.windows(3).find(|words| words[0] == "align") {
            whole.alignment = words[2].parse().ok()?;
        }
        let body = code[at + 3..].split(|token| *token == "}").next()?;
        for field in body.split(|token| *token == ",").filter(|field| !field.is_empty()) {
            let colon = field.iter().position(|token| *token == ":")?;
            append(&mut whole, &lay_out(&field[colon + 1..], code, depth + 1)?)?;
        }
    }
    whole.bytes = whole.bytes.checked_next_multiple_of(whole.alignment)?;
    (1..=MAX_BYTES).contains(&whole.bytes).then_some(whole)
}

/// What follows the `=` of `const NAME` or `type NAME`.
fn meaning<'a>(code: &'a [&'a str], keyword: &str, name: &str) -> Option<&'a [&'a str]> {
    let item = &code[code.windows(2).position(|words| words == [keyword, name])?..];
    let value = &item[item.iter().position(|token| *token == "=")? + 1..];
    let mut depth = 0;
    let end = value.iter().position(|token| {
        depth += i32::from(*token == "[") - i32::from(*token == "]");
        depth == 0 && *token == ";"
    })?;
    Some(&value[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "const N: usize = 2; type Real = f32; type Pair = [Real; N];\n\
        #[repr(C)] pub struct Item { pub tag: u8, /* kg */ mass: [f64; 2], last: i16 }\n\
        #[derive(Clone)] #[repr(C, align(16))] struct Vec3 { at: Pair, z: f32, }\n\
        struct Loose { a: u8, b: u32 } type Endless = Endless;";

    fn offsets(written: &str, bytes: usize) -> Option<Vec<usize>> {
        let (_, declaration) = read(&format!("k slice {bytes} p: {written}")).unwrap();
        let layout = declaration.declared_type(SOURCE).layout?;
        Some(layout.fields.iter().map(|field| field.offset).collect())
    }

    #[test]
    fn a_type_is_followed_through_arrays_aliases_and_structs() {
        assert_eq!(offsets("&[[u8; 3]]", 3), Some(vec![0, 1, 2]));
        assert_eq!(offsets("Output<shapes::Item>", 32), Some(vec![0, 8, 16, 24]));
        assert_eq!(offsets("*mut [Vec3]", 16), Some(vec![0, 4, 8]));
        assert_eq!(offsets("&[AtomicU64]", 8), Some(vec![0]));
    }

    #[test]
    fn what_is_in_doubt_has_no_layout() {
        for (written, bytes) in [("Loose", 8), ("Endless", 4), ("Item", 24), ("(u8,u32)", 8)] {
            assert_eq!(offsets(&format!("&[{written}]"), bytes), None, "{written}");
        }
    }

    #[test]
    fn outputs_pointers_and_atomics_are_written() {
        let cases = [
            ("&[f32]", false),
            ("Output2d<u8>", true),
            ("*mut [i32]", true),
            ("&[AtomicF32]", true),
        ];
        for (written, is_written) in cases {
            let (_, declaration) = read(&format!("k slice 4 p: {written}")).unwrap();
            assert!(declaration.number.is_some(), "{written}");
            assert_eq!(declaration.rust.unwrap().is_written, is_written, "{written}");
        }
    }
}

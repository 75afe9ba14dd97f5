//! Reads the declarations of a kernel's parameters. Nothing else looks inside one.

mod layout;
pub mod rust;

pub use layout::{DeclaredType, Field, Layout, Scalar};
pub use rust::RustType;

use first_kernel_ptx::names::demangle;

/// One parameter as the source declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// As written, such as `const float* a`.
    pub text: String,
    /// C lets a parameter go without one.
    pub name: Option<String>,
    /// The built-in type that it is, or that it points to. `None` for a struct or a type's alias.
    pub number: Option<Number>,
    /// How many pointers, references or array bounds lie between it and that type.
    pub indirections: usize,
    /// What more is known, if the kernel is written in Rust.
    pub rust: Option<RustType>,
}

/// C's types for numbers, by Rust's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the Rust type of that name")]
pub enum Number {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    Isize,
    Usize,
    F32,
    F64,
    /// `long`, with or without a sign: eight bytes on Linux, and four on Windows.
    Long,
}

impl Declaration {
    /// The parameters of the kernel that `source` defines under this name. `None` if there is no
    /// such kernel, or a macro hides it.
    pub fn of_kernel(source: &str, kernel: &str) -> Option<Vec<Self>> {
        let code = without_comments(source);
        let list =
            code.split("__global__").skip(1).find_map(|code| parameter_list(code, kernel))?;
        Some(Self::list(list))
    }

    /// The name that C++ turned into `symbol`, such as `maths::scale<3>`, and the types of its
    /// parameters, with every alias resolved. `None` for an `extern "C"` name, which holds no types.
    #[doc(hidden)]
    pub fn of_symbol(symbol: &str) -> Option<(String, Vec<Self>)> {
        let full = demangle(symbol).replace("(anonymous namespace)::", "");
        let inside = full.strip_suffix(')')?;
        let mut depth = 0;
        let opening = inside.rfind(|c| {
            match c {
                ')' => depth += 1,
                '(' => depth -= 1,
                _ => {}
            }
            depth < 0
        })?;
        let name = inside[..opening].trim_start_matches("void ");
        Some((name.into(), Self::list(&inside[opening + 1..])))
    }

    /// Its type, followed through the aliases and structs that `source` defines.
    #[doc(hidden)]
    pub fn declared_type(&self, source: &str) -> DeclaredType {
        let code = without_comments(source);
        match &self.rust {
            Some(known) => rust::declared_type(known, self.indirections, &code),
            None => layout::read(&self.text, &code),
        }
    }

    /// Reads what stands between a function's brackets.
    pub fn list(text: &str) -> Vec<Self> {
        let mut depth = 0;
        let parts = text.split(|c| {
            match c {
                '(' | '<' => depth += 1,
                ')' | '>' => depth -= 1,
                _ => {}
            }
            c == ',' && depth == 0
        });
        parts.filter(|part| !matches!(part.trim(), "" | "void")).map(Self::read).collect()
    }

    fn read(written: &str) -> Self {
        let text = written.split_whitespace().collect::<Vec<_>>().join(" ");
        let without_default = text.split('=').next().unwrap_or_default();
        let head = without_default.split('[').next().unwrap_or_default().trim_end();
        let before_name = head.trim_end_matches(is_identifier);
        let name = &head[before_name.len()..];
        let is_named = !name.is_empty() && !before_name.is_empty();
        Self {
            name: is_named.then(|| name.into()),
            number: Number::named_in(head),
            indirections: without_default.matches(['*', '[', '&']).count(),
            rust: None,
            text,
        }
    }
}

impl Number {
    /// Rust's name for it, unless that depends on the system.
    pub fn rust_name(self) -> Option<&'static str> {
        Some(match self {
            Self::I8 => "i8",
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::Isize => "isize",
            Self::Usize => "usize",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::Long => return None,
        })
    }

    fn named_in(text: &str) -> Option<Self> {
        // The `int` of `Pair<int, int>` is not the parameter's type.
        if text.contains('<') {
            return None;
        }
        let words: Vec<&str> = text.split(|c| !is_identifier(c)).collect();
        let longs = words.iter().filter(|word| **word == "long").count();
        let (signed, unsigned) = if words.contains(&"float") {
            (Self::F32, Self::F32)
        } else if words.contains(&"double") {
            (Self::F64, Self::F64)
        } else if words.contains(&"size_t") {
            (Self::Usize, Self::Usize)
        } else if words.contains(&"ptrdiff_t") {
            (Self::Isize, Self::Isize)
        } else if longs == 2 {
            (Self::I64, Self::U64)
        } else if longs == 1 {
            (Self::Long, Self::Long)
        } else if words.contains(&"char") {
            (Self::I8, Self::U8)
        } else if words.contains(&"short") {
            (Self::I16, Self::U16)
        } else if words.contains(&"int") || words.contains(&"unsigned") {
            (Self::I32, Self::U32)
        } else {
            return None;
        };
        Some(if words.contains(&"unsigned") { unsigned } else { signed })
    }
}

/// What stands between the brackets, if `code` goes on from a `__global__` to define `kernel`.
fn parameter_list<'a>(code: &'a str, kernel: &str) -> Option<&'a str> {
    let end = code.find(['{', ';'])?;
    let is_definition = code[end..].starts_with('{');
    if !is_definition {
        return None;
    }
    let head = &code[..end];
    for (at, _) in head.match_indices(kernel) {
        let starts_a_word = !head[..at].ends_with(is_identifier);
        let after_name = head[at + kernel.len()..].trim();
        if starts_a_word && let Some(rest) = after_name.strip_prefix('(') {
            return rest.get(..rest.rfind(')')?);
        }
    }
    None
}

fn is_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(slash) = text.find('/') {
        code += &text[..slash];
        let rest = &text[slash + 1..];
        text = match rest.as_bytes().first() {
            Some(b'/') => rest.find('\n').map_or("", |end| &rest[end..]),
            Some(b'*') => rest[1..].split_once("*/").map_or("", |(_, after)| after),
            _ => rest,
        };
        code.push(' ');
    }
    code + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_found_past_comments_and_attributes() {
        let source = "// __global__ void add(int no) {\n__global__ void vector_add(int other) {}\n\
            __global__ void __launch_bounds__(256) add(const float* a, /* in, */\n Pair<int, int> p) {}";
        let found = Declaration::of_kernel(source, "add").unwrap();
        let texts: Vec<_> = found.iter().map(|declaration| &declaration.text).collect();
        assert_eq!(texts, ["const float* a", "Pair<int, int> p"]);
    }

    #[test]
    fn a_symbol_gives_its_name_and_types() {
        let (name, parameters) = Declaration::of_symbol("_ZN5maths1kILi3EfEEvPKT0_j").unwrap();
        let texts: Vec<_> = parameters.iter().map(|declaration| &declaration.text).collect();
        assert_eq!(name, "maths::k<3, float>");
        assert_eq!(texts, ["float const*", "unsigned int"]);
        assert_eq!(Declaration::of_symbol("plain"), None);
    }

    #[test]
    fn a_declaration_gives_its_name_type_and_indirections() {
        let cases = [
            ("const float *__restrict__ a", Some("a"), Some(Number::F32), 1),
            ("float rows[][4]", Some("rows"), Some(Number::F32), 2),
            ("float*", None, Some(Number::F32), 1),
            ("unsigned n", Some("n"), Some(Number::U32), 0),
            ("long unsigned long int n", Some("n"), Some(Number::U64), 0),
            ("unsigned long n", Some("n"), Some(Number::Long), 0),
            ("const unsigned char* rgb", Some("rgb"), Some(Number::U8), 1),
            ("int n = 2 * 3", Some("n"), Some(Number::I32), 0),
            ("float4* out", Some("out"), None, 1),
            ("Pair<int, int>* pairs", Some("pairs"), None, 1),
        ];
        for (text, name, number, indirections) in cases {
            let read = Declaration::read(text);
            let actual = (read.name.as_deref(), read.number, read.indirections);
            assert_eq!(actual, (name, number, indirections), "{text}");
        }
    }
}

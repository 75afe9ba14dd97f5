//! How the values of a C type lie in memory. Whatever is in doubt has no layout.

/// How many aliases and structs a type may be followed through.
pub(super) const MAX_DEPTH: usize = 12;
pub(super) const MAX_BYTES: usize = 4096;
/// `long` follows the host's compiler.
const LONG_BYTES: usize = if cfg!(windows) { 4 } else { 8 };

const QUALIFIERS: &str = "const volatile restrict __restrict __restrict__ __grid_constant__ \
    struct class enum typename";
const KEYWORDS: &str = "signed unsigned char short int long float double bool";

/// A parameter's type, once its aliases are resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeclaredType {
    /// The type at the end of its pointers. `None` for `void`, and for one that cannot be read.
    pub layout: Option<Layout>,
    /// 0 for a value, 1 for a pointer, a reference or an array, and 2 for a pointer to pointers.
    pub pointers: usize,
    /// Whether the values at the end of its pointers are `const`.
    pub is_const: bool,
}

/// A number, a vector such as `float4`, or a struct of those.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// What the declaration calls it, such as `unsigned int`.
    pub name: String,
    /// Its size, with any padding.
    pub bytes: usize,
    /// What its address is a multiple of.
    pub alignment: usize,
    /// Its numbers, in order. There is at least one.
    pub fields: Vec<Field>,
}

/// One number in a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its type.
    pub scalar: Scalar,
    /// Its first byte.
    pub offset: usize,
}

/// The ways in which a number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// One byte, which is 0 or 1.
    Bool,
    /// An integer of this many bytes, with a sign.
    Signed(usize),
    /// The same, without one.
    Unsigned(usize),
    /// `__half`
    F16,
    /// `__nv_bfloat16`
    Bf16,
    /// `float`
    F32,
    /// `double`
    F64,
}

impl Scalar {
    /// Its size.
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Signed(bytes) | Self::Unsigned(bytes) => bytes,
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

impl Layout {
    /// One number, or a vector of `count` that is aligned as CUDA's are.
    pub fn of_numbers(name: &str, scalar: Scalar, count: usize) -> Self {
        let size = scalar.bytes();
        let mut fields = Vec::new();
        for index in 0..count {
            fields.push(Field { scalar, offset: index * size });
        }
        let alignment = if count == 3 { size } else { (count * size).min(16) };
        Self { name: name.into(), bytes: count * size, alignment, fields }
    }
}

/// What the source says that a name stands for.
#[derive(PartialEq)]
enum Definition<'a> {
    Alias(Vec<&'a str>),
    /// What stands before the opening brace, between the braces, and after them.
    Struct([&'a [&'a str]; 3]),
}

/// A source without its comments.
struct Code<'a> {
    text: &'a str,
    tokens: Vec<&'a str>,
}

pub fn read(declaration: &str, code: &str) -> DeclaredType {
    let without_default = declaration.split('=').next().unwrap_or_default();
    let code = Code { text: code, tokens: tokens(code) };
    code.resolve(&tokens(without_default), 0)
}

impl<'a> Code<'a> {
    /// `declaration` is a type, with or without a name after it.
    fn resolve(&self, declaration: &[&str], depth: usize) -> DeclaredType {
        let declaration = declaration.split(|token| *token == "[").collect::<Vec<_>>();
        let (head, is_array) = (declaration[0], declaration.len() > 1);
        let stars = head.iter().filter(|token| matches!(**token, "*" | "&")).count();
        // In `float (*rows)[4]`, the bounds belong to what is pointed at.
        let pointers = stars + usize::from(is_array && !head.contains(&"("));
        let is_const = head.iter().take_while(|token| **token != "*").any(|word| *word == "const");
        let mut found = DeclaredType { layout: None, pointers, is_const };

        let words = type_words(head);
        if words.is_empty() || head.contains(&"<") || depth > MAX_DEPTH {
            return found;
        }
        let name = words.join(" ");
        let mut definitions = self.definitions(&name);
        definitions.dedup();
        found.layout = match &definitions[..] {
            [] => built_in(&words),
            [Definition::Struct(parts)] => self.lay_out(parts, depth),
            [Definition::Alias(tokens)] if !tokens.contains(&"[") => {
                let inner = self.resolve(tokens, depth + 1);
                found.pointers += inner.pointers;
                found.is_const = inner.is_const || is_const && inner.pointers == 0;
                inner.layout
            }
            // An `#if` may choose between several.
            _ => None,
        };
        if let Some(layout) = &mut found.layout {
            layout.name = name;
        }
        found
    }

    fn definitions(&'a self, name: &str) -> Vec<Definition<'a>> {
        let mut found = Vec::new();
        for line in self.text.lines().filter(|line| line.contains("define")) {
            if let ["#", "define", defined, meaning @ ..] = &tokens(line)[..]
                && *defined == name
            {
                found.push(Definition::Alias(meaning.into()));
            }
        }
        for (at, token) in self.tokens.iter().enumerate() {
            if matches!(*token, "typedef" | "using" | "struct") {
                found.extend(definition(&self.tokens[at..], name));
            }
        }
        found
    }

    /// A struct of plain members, under C's rules for padding.
    fn lay_out(&self, [head, body, tail]: &[&[&str]; 3], depth: usize) -> Option<Layout> {
        let is_packed = self.tokens.iter().any(|token| matches!(*token, "pack" | "__attribute__"));
        if is_packed || head.contains(&":") || tail.contains(&"(") {
            return None;
        }
        let mut whole = Layout { name: String::new(), bytes: 0, alignment: 1, fields: Vec::new() };
        if let Some(bracket) = head.iter().position(|token| *token == "(") {
            whole.alignment = head.get(bracket + 1)?.parse().ok()?;
        }
        for statement in data_members(body)? {
            let member = self.resolve(statement.split(|token| *token == "[").next()?, depth + 1);
            if member.pointers > 0 || statement.contains(&"static") {
                return None;
            }
            let member = member.layout?;
            for _ in 0..self.values_in(statement)? {
                append(&mut whole, &member)?;
            }
        }
        whole.bytes = whole.bytes.checked_next_multiple_of(whole.alignment)?;
        (1..=MAX_BYTES).contains(&whole.bytes).then_some(whole)
    }

    /// How many values a member such as `float x, y, rest[2]` declares. `None` for anything else.
    fn values_in(&self, statement: &[&str]) -> Option<usize> {
        let mut total = 0usize;
        for declarator in statement.split(|token| *token == ",") {
            let words = declarator.iter().take_while(|token| is_word(token)).count();
            let mut count = 1usize;
            for bound in declarator[words..].chunks(3) {
                let ["[", length, "]"] = bound else { return None };
                count = count.checked_mul(self.constant(length)?)?;
            }
            total = total.checked_add(count)?;
        }
        Some(total)
    }

    /// A number, or a name that the source gives just one number with `#define` or `=`.
    fn constant(&self, word: &str) -> Option<usize> {
        if let Ok(number) = word.parse() {
            return Some(number);
        }
        let mut meanings = self.definitions(word);
        for (at, pair) in self.tokens.windows(2).enumerate() {
            if pair == [word, "="] {
                let value = self.tokens[at + 2..].split(|token| *token == ";").next()?;
                meanings.push(Definition::Alias(value.into()));
            }
        }
        match &meanings[..] {
            [Definition::Alias(value)] if value.len() == 1 => value[0].parse().ok(),
            _ => None,
        }
    }
}

/// The definition of `name`, if that is what `code` begins with.
fn definition<'a>(code: &'a [&'a str], name: &str) -> Option<Definition<'a>> {
    let end = code.iter().position(|token| matches!(*token, ";" | "{"))?;
    let head = &code[..end];
    if code[end] == ";" {
        return match head {
            ["using", defined, "=", meaning @ ..] if *defined == name => {
                Some(Definition::Alias(meaning.into()))
            }
            // `typedef struct Point Point;` says nothing new.
            ["typedef", meaning @ .., defined] if *defined == name && !meaning.contains(&name) => {
                Some(Definition::Alias(meaning.into()))
            }
            _ => None,
        };
    }
    let closing = end + closing_brace(&code[end..])?;
    let body = &code[end + 1..closing];
    let tail = code[closing + 1..].split(|token| *token == ";").next()?;
    let (head, is_named) = match head {
        ["typedef", "struct", rest @ ..] => (rest, tail.contains(&name)),
        ["struct", rest @ ..] => {
            let before_base = rest.split(|token| *token == ":").next()?;
            (rest, before_base.last() == Some(&name))
        }
        _ => return None,
    };
    is_named.then_some(Definition::Struct([head, body, tail]))
}

/// The statements of a struct's body, without its methods. `None` if one of those adds a hidden member.
fn data_members<'a>(mut body: &'a [&'a str]) -> Option<Vec<&'a [&'a str]>> {
    if body.contains(&"virtual") {
        return None;
    }
    let mut members = Vec::new();
    while !body.is_empty() {
        let mut end = body.iter().position(|token| matches!(*token, ";" | "{"))?;
        let head = &body[..end];
        let is_method = head.contains(&"__device__") || head.contains(&"__host__");
        match (is_method, body[end]) {
            (true, "{") => end += closing_brace(&body[end..])?,
            (false, "{") => return None,
            (false, _) if !head.is_empty() => members.push(head),
            _ => {}
        }
        body = &body[end + 1..];
    }
    Some(members)
}

/// Where the brace that `code` begins with is closed.
fn closing_brace(code: &[&str]) -> Option<usize> {
    let mut depth = 0;
    code.iter().position(|token| {
        match *token {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// `None` once the struct is too large.
pub(super) fn append(whole: &mut Layout, member: &Layout) -> Option<()> {
    let start = whole.bytes.next_multiple_of(member.alignment);
    for field in &member.fields {
        whole.fields.push(Field { scalar: field.scalar, offset: start + field.offset });
    }
    whole.bytes = start + member.bytes;
    whole.alignment = whole.alignment.max(member.alignment);
    (whole.bytes <= MAX_BYTES).then_some(())
}

/// The words that name the type: several keywords, or one name without its namespace.
fn type_words<'a>(declaration: &[&'a str]) -> Vec<&'a str> {
    let unscoped = declaration.rsplit(|token| *token == ":").next().unwrap_or_default();
    let mut words = Vec::new();
    for &token in unscoped.iter().filter(|token| !is_among(token, QUALIFIERS)) {
        if is_among(token, KEYWORDS) {
            words.push(token);
            continue;
        }
        if words.is_empty() && is_word(token) {
            words.push(token);
        }
        break;
    }
    words
}

fn built_in(words: &[&str]) -> Option<Layout> {
    let name = words[0];
    if is_among(name, KEYWORDS) {
        return Some(Layout::of_numbers(name, from_keywords(words), 1));
    }
    if let Some(scalar) = from_name(name) {
        return Some(Layout::of_numbers(name, scalar, 1));
    }
    if name == "dim3" {
        return Some(Layout::of_numbers(name, Scalar::Unsigned(4), 3));
    }
    let stem = name.strip_suffix(['1', '2', '3', '4'])?;
    let count = name[stem.len()..].parse().ok()?;
    let scalar = match stem {
        "longlong" => Scalar::Signed(8),
        "ulonglong" => Scalar::Unsigned(8),
        _ if is_among(stem, KEYWORDS) => from_keywords(&[stem]),
        _ => from_name(stem)?,
    };
    Some(Layout::of_numbers(name, scalar, count))
}

fn from_keywords(words: &[&str]) -> Scalar {
    let longs = words.iter().filter(|word| **word == "long").count();
    let bytes = match longs {
        _ if words.contains(&"bool") => return Scalar::Bool,
        _ if words.contains(&"float") => return Scalar::F32,
        _ if words.contains(&"double") => return Scalar::F64,
        _ if words.contains(&"char") => 1,
        _ if words.contains(&"short") => 2,
        0 => 4,
        1 => LONG_BYTES,
        _ => 8,
    };
    if words.contains(&"unsigned") { Scalar::Unsigned(bytes) } else { Scalar::Signed(bytes) }
}

/// The names that the standard headers and CUDA's define.
fn from_name(name: &str) -> Option<Scalar> {
    Some(match name {
        "int8_t" => Scalar::Signed(1),
        "int16_t" => Scalar::Signed(2),
        "int32_t" => Scalar::Signed(4),
        "int64_t" | "ptrdiff_t" | "intptr_t" | "ssize_t" => Scalar::Signed(8),
        "uint8_t" | "uchar" => Scalar::Unsigned(1),
        "uint16_t" | "ushort" => Scalar::Unsigned(2),
        "uint32_t" | "uint" => Scalar::Unsigned(4),
        "uint64_t" | "size_t" | "uintptr_t" => Scalar::Unsigned(8),
        "ulong" => Scalar::Unsigned(LONG_BYTES),
        "half" | "__half" => Scalar::F16,
        "nv_bfloat16" | "__nv_bfloat16" => Scalar::Bf16,
        _ => return None,
    })
}

/// Words, numbers and single marks.
pub(super) fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_end = rest.find(|c| !super::is_identifier(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word_end.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

fn is_word(token: &str) -> bool {
    token.starts_with(super::is_identifier)
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::Scalar::*;
    use super::*;

    const SOURCE: &str = "typedef float real;\nusing index = unsigned long long;\n\
        typedef const real* Row;\n#define PIXEL uchar4\ntypedef float Triple[3];\n\
        struct __align__(16) Vec3 { float x, y, z; };\n\
        typedef struct { char tag; double mass[2]; short last; } Item;\n\
        typedef struct Pair { Vec3 at; int id; } Pair;\n\
        struct Clever { int x; __device__ Clever(); __device__ int f() { if (x) { x--; } return x; } char y; };\n\
        #define ROWS 2\nconstexpr int SUM = 1 + 1;\nconst int WIDE = 2;\n\
        struct Table { short cells[ROWS][WIDE]; }; struct Summed { int cells[SUM]; };\n\
        struct Shape { int x; __device__ virtual int f(); }; struct Nest { struct { int x; } in; };\n\
        struct Bits { int low : 4; }; struct Node { int value, *next; };\n\
        struct Heir : Vec3 { int more; }; typedef Loop2 Loop1; typedef Loop1 Loop2;\n\
        #if WIDE\ntypedef double either;\n#else\ntypedef float either;\n#endif\n";

    #[test]
    fn numbers_vectors_and_aliases_are_resolved() {
        let cases = [
            ("const float* __restrict__ a", F32, 1, 1, true),
            ("float* const out", F32, 1, 1, false),
            ("unsigned n = 2 * 3", Unsigned(4), 1, 0, false),
            ("unsigned char const*", Unsigned(1), 1, 1, true),
            ("cuda::std::int64_t n", Signed(8), 1, 0, false),
            ("bool flag", Bool, 1, 0, false),
            ("float rows[][4]", F32, 1, 1, false),
            ("float (*rows)[4]", F32, 1, 1, false),
            ("float** rows", F32, 1, 2, false),
            ("float4* out", F32, 4, 1, false),
            ("__nv_bfloat16* x", Bf16, 1, 1, false),
            ("__nv_bfloat162* x", Bf16, 2, 1, false),
            ("half2 x", F16, 2, 0, false),
            ("real* x", F32, 1, 1, false),
            ("index n", Unsigned(8), 1, 0, false),
            ("Row row", F32, 1, 1, true),
            ("PIXEL* image", Unsigned(1), 4, 1, false),
        ];
        for (text, scalar, count, pointers, is_const) in cases {
            let found = read(text, SOURCE);
            let fields = found.layout.expect(text).fields;
            let actual = (fields[0].scalar, fields.len(), found.pointers, found.is_const);
            assert_eq!(actual, (scalar, count, pointers, is_const), "{text}");
        }
    }

    #[test]
    fn a_struct_is_padded_as_in_c() {
        let cases: [(&str, usize, &[usize]); 5] = [
            ("Clever* p", 8, &[0, 4]),
            ("Table* p", 8, &[0, 2, 4, 6]),
            ("Vec3* p", 16, &[0, 4, 8]),
            ("const Item* p", 32, &[0, 8, 16, 24]),
            ("struct Pair p", 32, &[0, 4, 8, 16]),
        ];
        for (text, bytes, offsets) in cases {
            let layout = read(text, SOURCE).layout.expect(text);
            let actual: Vec<usize> = layout.fields.iter().map(|field| field.offset).collect();
            assert_eq!((layout.bytes, &actual[..]), (bytes, offsets), "{text}");
        }
    }

    #[test]
    fn what_is_in_doubt_has_no_layout() {
        let names = "void Unknown Triple Shape Nest Summed Bits Node Heir Loop1 either Box<float>";
        for name in names.split(' ') {
            assert_eq!(read(&format!("{name}* p"), SOURCE).layout, None, "{name}");
        }
        assert_eq!(read("Item* p", &format!("#pragma pack(1)\n{SOURCE}")).layout, None);
    }
}

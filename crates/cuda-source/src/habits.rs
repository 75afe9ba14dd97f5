//! Rust, written where C++ is wanted.
//!
//! Only a line that NVRTC has refused is searched, and only for what is never C++.

use crate::lexer::{is_name, tokens};

const TYPES: [(&str, &str); 12] = [
    ("f32", "float"),
    ("f64", "double"),
    ("i8", "signed char"),
    ("i16", "short"),
    ("i32", "int"),
    ("i64", "long long"),
    ("isize", "ptrdiff_t"),
    ("u8", "unsigned char"),
    ("u16", "unsigned short"),
    ("u32", "unsigned int"),
    ("u64", "unsigned long long"),
    ("usize", "size_t"),
];

/// Rust's methods on numbers, and the call that does the same to a `float`.
const METHODS: [(&str, &str); 14] = [
    ("abs", "abs(x)"),
    ("ceil", "ceilf(x)"),
    ("cos", "cosf(x)"),
    ("exp", "expf(x)"),
    ("floor", "floorf(x)"),
    ("is_nan", "isnan(x)"),
    ("ln", "logf(x)"),
    ("max", "max(x, y)"),
    ("min", "min(x, y)"),
    ("powf", "powf(x, y)"),
    ("powi", "pow(x, n)"),
    ("sin", "sinf(x)"),
    ("sqrt", "sqrtf(x)"),
    ("tanh", "tanhf(x)"),
];

const LET: &str = "C++ has no `let` or `mut`. Put the type first: `int count = 0;`, or `auto count = 0;` to have it inferred";
const TYPE_FIRST: &str = "the type comes before the name, with no colon: `int n`";
const MUT: &str = "C++ has no `&mut`. Take an address with `&x`; a parameter that is written through is `float* out`";
const IF_VALUE: &str = "`if` has no value in C++. Write `test ? a : b`";
const FN: &str = "C++ has no `fn`. The result's type comes first: `__device__ float twice(float x)`, or \
                  `extern \"C\" __global__ void name(float* out)` for a kernel";
const FOR: &str = "C++ has no ranges. Count with `for (int i = 0; i < n; i++)`";
const AS: &str = "C++ has no `as`. Put the type in brackets before the value: `(float)i`";
const CONDITION: &str = "the whole condition goes in round brackets: `if (i < n)`, `while (i < n)`";
const LOOP: &str = "C++ has no `loop`. Write `while (true)`";
const MATCH: &str = "C++ has no `match`. Use `if` and `else if`";
const PRINT: &str = "print with `printf(\"%d %f\\n\", i, x);`, where `%d` stands for an `int` and `%f` for a `float`";
const SUFFIX: &str = "a number takes no Rust type: `1.0f` is a `float`, `1.0` a `double`, `1` an `int` and `1u` an `unsigned int`";
const SEPARATOR: &str = "digits are grouped with an apostrophe: `1'000'000`";
const LENGTH: &str =
    "a pointer does not know its buffer's length. Pass that as another parameter: `int n`";

/// Help for each habit on the line. `undefined` has the names that NVRTC did not know there.
pub fn in_line(code: &str, undefined: &[&str]) -> Vec<String> {
    let tokens = tokens(code);
    let mut helps = Vec::new();
    if tokens.first() == Some(&"#") {
        return helps;
    }
    for at in 0..tokens.len() {
        let before = if at == 0 { "" } else { tokens[at - 1] };
        if let Some(help) = habit(before, &tokens[at..]) {
            helps.push(help.to_owned());
        }
    }
    // A source may define `u32` for itself, or have a variable of that name.
    let is_rust = !helps.is_empty();
    for (rust, cpp) in TYPES {
        let Some(at) = tokens.iter().position(|token| *token == rust) else { continue };
        let is_missed = undefined.contains(&rust) && stands_as_a_type(&tokens, at);
        let follows_a_name = has_type_after_name(&tokens[..at]);
        if follows_a_name && !is_rust {
            helps.push(TYPE_FIRST.into());
        }
        if is_missed
            || follows_a_name
            || is_rust && at > 0 && ["as", ">", "[", "mut"].contains(&tokens[at - 1])
        {
            helps.push(format!("Rust's `{rust}` is `{cpp}` in C++"));
        }
    }
    helps
}

/// The habit that starts at the first of these tokens.
fn habit(before: &str, tokens: &[&str]) -> Option<&'static str> {
    let follows_a_value =
        is_name(before) || before.starts_with(char::is_numeric) || [")", "]"].contains(&before);
    Some(match tokens {
        ["let", name, ..] if is_name(name) => LET,
        ["&" | "*", "mut", next, ..] if is_name(next) || *next == "[" => MUT,
        ["if", ..] if ["=", "(", ",", "+", "*", "return"].contains(&before) => IF_VALUE,
        ["fn", name, "(" | "<", ..] if is_name(name) => FN,
        ["for", _, "in", ..] | ["for", "(", _, "in", ..]
            if has_range(tokens) || tokens[1] != "(" =>
        {
            FOR
        }
        ["as", name, ..] if follows_a_value && is_name(name) => AS,
        ["if" | "while", rest @ ..] if lacks_brackets(rest) => CONDITION,
        ["loop", "{", ..] if ["", ";", "{", "}"].contains(&before) => LOOP,
        ["match", name, .., "{"] if is_name(name) && ["", "="].contains(&before) => MATCH,
        ["println" | "print" | "dbg", "!", "(", ..] => PRINT,
        [number, ..] if number.starts_with(char::is_numeric) => return in_number(number),
        _ => return None,
    })
}

fn has_range(tokens: &[&str]) -> bool {
    tokens.windows(2).any(|pair| pair == [".", "."])
}

/// `tokens` follow an `if` or a `while`.
fn lacks_brackets(tokens: &[&str]) -> bool {
    match tokens.first() {
        None | Some(&"constexpr") => return false,
        Some(&"(") => {}
        Some(_) => return true,
    }
    // `if (a) && (b) {`
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return matches!(tokens[at + 1..], ["&" | "|" | "<" | ">" | "=" | "%", .., "{"]);
        }
    }
    false
}

fn in_number(number: &str) -> Option<&'static str> {
    let is_hexadecimal = number.starts_with("0x");
    for (rust, _) in TYPES {
        if number.ends_with(rust) && !(is_hexadecimal && rust.starts_with('f')) {
            return Some(SUFFIX);
        }
    }
    let (_, group) = number.split_once('_')?;
    group.starts_with(char::is_numeric).then_some(SEPARATOR)
}

fn stands_as_a_type(tokens: &[&str], at: usize) -> bool {
    let before = if at == 0 { "" } else { tokens[at - 1] };
    match tokens[at + 1..] {
        [")", next, ..] => before == "(" && (is_name(next) || next == "("),
        [">", ..] => before == "<",
        ["*" | "&", ..] => ["", "(", ",", "{", ";", "const"].contains(&before),
        [":", ":", ..] => true,
        [next, ..] => is_name(next),
        [] => false,
    }
}

/// Whether the tokens end as `n: `, `a: &[` or `out: *mut ` do, with no `?` to explain the colon.
fn has_type_after_name(mut tokens: &[&str]) -> bool {
    while let [rest @ .., "&" | "*" | "[" | "mut" | "const"] = tokens {
        tokens = rest;
    }
    matches!(tokens, [.., name, ":"] if is_name(name))
        && !tokens.contains(&"?")
        && !tokens.contains(&"case")
}

/// Help for a line on which NVRTC found a method called on a number or a pointer.
pub fn for_method(code: &str) -> Option<String> {
    for window in tokens(code).windows(3) {
        let [".", method, "("] = window else { continue };
        if *method == "len" {
            return Some(LENGTH.into());
        }
        if let Some((_, call)) = METHODS.iter().find(|(name, _)| name == method) {
            return Some(format!("a number has no methods in C++. Call a function: `{call}`"));
        }
    }
    None
}

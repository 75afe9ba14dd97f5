//! Numbers as C and Rust write them, and arithmetic on them.

use std::fmt;

use first_kernel_types::Layout;

use super::cursor::Cursor;

const MAX_DEPTH: usize = 32;
/// The operators, from those that bind least to those that bind most.
const LEVELS: [&[&str]; 3] = [&["<<"], &["+", "-"], &["*", "/"]];
const REAL_SUFFIXES: [&str; 3] = ["f32", "f64", "f"];
const WHOLE_SUFFIXES: [&str; 15] = [
    "usize", "isize", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "ull", "ul", "ll", "u",
    "l",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Whole(i128),
    Real(f64),
}

impl Literal {
    /// `1e6` is whole, and `2.5` is not.
    pub fn whole(self) -> Option<i128> {
        match self {
            Self::Whole(whole) => Some(whole),
            Self::Real(real) => (real.fract() == 0.0).then_some(real as i128),
        }
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    /// The number that a word such as `true` stands for.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "false" => Some(Self::Whole(0)),
            "true" => Some(Self::Whole(1)),
            "INFINITY" | "inf" => Some(Self::Real(f64::INFINITY)),
            "NAN" | "NaN" => Some(Self::Real(f64::NAN)),
            _ => None,
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Real(real) => write!(f, "{real:?}"),
        }
    }
}

pub fn expression(cursor: &mut Cursor) -> Result<Literal, String> {
    operations(cursor, 0, 0)
}

fn operations(cursor: &mut Cursor, level: usize, depth: usize) -> Result<Literal, String> {
    let Some(operators) = LEVELS.get(level) else { return operand(cursor, depth) };
    let mut left = operations(cursor, level + 1, depth)?;
    while let Some(operator) = operators.iter().find(|operator| cursor.sees(operator)) {
        cursor.skip(operator);
        let right = operations(cursor, level + 1, depth)?;
        left = apply(left, operator, right)?;
    }
    Ok(left)
}

fn operand(cursor: &mut Cursor, depth: usize) -> Result<Literal, String> {
    if depth > MAX_DEPTH {
        return Err("the arithmetic is nested too deeply".into());
    }
    if cursor.skip("-") {
        return apply(Literal::Whole(-1), "*", operand(cursor, depth + 1)?);
    }
    if cursor.skip("(") {
        let inner = operations(cursor, 0, depth + 1)?;
        cursor.expect(")")?;
        return Ok(inner);
    }
    if cursor.skip("sizeof") {
        cursor.expect("(")?;
        let name = cursor.until(")")?;
        let built_in = Layout::built_in(name).map(|layout| Literal::Whole(layout.bytes as i128));
        let size = built_in.or(cursor.constants.get(&format!("sizeof({name})")).copied());
        return size.ok_or(format!("the size of `{name}` is not known"));
    }
    if let Some(side) = side_of_a_file(cursor) {
        return cursor.constants.get(&side).copied().ok_or(format!("`{side}` is not known"));
    }
    let not_a_number = cursor.expected("a number");
    if let Some(word) = cursor.word() {
        let unknown = format!("{not_a_number}. A constant must be defined outside any function");
        return Literal::named(word).or(cursor.constants.get(word).copied()).ok_or(unknown);
    }
    match literal_length(cursor.rest()) {
        0 => Err(not_a_number),
        length => literal(cursor.take(length)),
    }
}

/// Passes `width("photo.png")` or the same with `height`, and gives its key among the constants.
pub fn side_of_a_file(cursor: &mut Cursor) -> Option<String> {
    let mut ahead = *cursor;
    let side = ahead.word().filter(|word| ["width", "height"].contains(word))?;
    ahead.expect("(\"").ok()?;
    let path = ahead.until("\")").ok()?;
    *cursor = ahead;
    Some(format!("{side}(\"{path}\")"))
}

/// As in C, whole numbers divide with no remainder.
fn apply(left: Literal, operator: &str, right: Literal) -> Result<Literal, String> {
    if operator == "/" && right.real() == 0.0 {
        return Err(format!("`{left} / {right}` divides by zero"));
    }
    if let (Literal::Whole(a), Literal::Whole(b)) = (left, right) {
        let result = match operator {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "/" => a.checked_div(b),
            _ if (0..=64).contains(&b) => a.checked_mul(1 << b),
            _ => None,
        };
        return result.map(Literal::Whole).ok_or(format!("`{a} {operator} {b}` is too large"));
    }
    let (a, b) = (left.real(), right.real());
    match operator {
        "+" => Ok(Literal::Real(a + b)),
        "-" => Ok(Literal::Real(a - b)),
        "*" => Ok(Literal::Real(a * b)),
        "/" => Ok(Literal::Real(a / b)),
        _ => Err(format!("`{operator}` takes whole numbers")),
    }
}

fn literal_length(text: &str) -> usize {
    let is_hexadecimal = text.starts_with("0x");
    for (at, c) in text.char_indices() {
        let goes_on = match c {
            '.' => !text[at..].starts_with(".."),
            '+' | '-' => !is_hexadecimal && text[..at].ends_with(['e', 'E']),
            _ => c.is_ascii_alphanumeric() || c == '_' || c == '\'',
        };
        if !goes_on {
            return at;
        }
    }
    text.len()
}

fn literal(written: &str) -> Result<Literal, String> {
    let unreadable = || format!("`{written}` is not a number");
    let text = written.replace(['_', '\''], "").to_ascii_lowercase();
    let digits = without_suffix(&text, &WHOLE_SUFFIXES);
    if let Some(hexadecimal) = digits.strip_prefix("0x") {
        return i128::from_str_radix(hexadecimal, 16).map(Literal::Whole).map_err(|_| unreadable());
    }
    if let Ok(whole) = digits.parse() {
        // Without this, `zeros(1,003)` would be an image of 1 by 3.
        if digits.len() > 1 && digits.starts_with('0') {
            return Err(format!(
                "`{written}` starts with a 0. If a comma groups digits, write 1_000 for 1,000"
            ));
        }
        return Ok(Literal::Whole(whole));
    }
    without_suffix(&text, &REAL_SUFFIXES).parse().map(Literal::Real).map_err(|_| unreadable())
}

fn without_suffix<'a>(text: &'a str, suffixes: &[&str]) -> &'a str {
    suffixes.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(text)
}

//! C's `printf`, reading its format and values from simulated memory.
//!
//! The C library is not used: that would take `unsafe`, and its output differs between systems.

use crate::types::{Class, Type};

/// Caps a string's length, a field's width and a precision.
const LONGEST: usize = 1 << 14;

pub fn string(mut peek: impl FnMut(u64) -> Option<u8>, start: u64) -> Vec<u8> {
    (0..LONGEST as u64)
        .map_while(|i| peek(start.wrapping_add(i)).filter(|&byte| byte != 0))
        .collect()
}

/// A value that the format asks for.
pub struct Wanted {
    /// The field, such as `%5d`.
    pub text: String,
    pub address: u64,
    pub bytes: usize,
    pub is_float: bool,
    /// A GPU knows only the sizes `h`, `l` and `ll`.
    pub is_supported: bool,
}

/// Returns the text, and the values used.
pub fn format(
    mut peek: impl FnMut(u64) -> Option<u8>,
    format: u64,
    values: u64,
) -> (Vec<u8>, Vec<Wanted>) {
    let format = string(&mut peek, format);
    let mut values = Values { peek, next: values, wanted: Vec::new() };
    let (mut text, mut rest) = (Vec::new(), &format[..]);
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        text.extend(&rest[..percent]);
        rest = &rest[percent + 1..];
        let (before, taken) = (rest, values.wanted.len());
        match Field::parse(&mut rest, &mut values).and_then(|field| field.render(&mut values)) {
            Some(rendered) => text.extend(rendered),
            None => {
                text.push(b'%');
                rest = before;
            }
        }
        let field = String::from_utf8_lossy(&before[..before.len() - rest.len()]);
        for wanted in &mut values.wanted[taken..] {
            wanted.text = format!("%{field}");
            wanted.is_float =
                wanted.bytes == 8 && field.to_lowercase().ends_with(['f', 'e', 'g', 'a']);
            wanted.is_supported = !field.contains(['z', 'j', 't']) && !field.contains("hh");
        }
    }
    text.extend(rest);
    (text, values.wanted)
}

struct Values<P> {
    peek: P,
    next: u64,
    wanted: Vec<Wanted>,
}

impl<P: FnMut(u64) -> Option<u8>> Values<P> {
    fn take(&mut self, bytes: u64) -> u64 {
        let start = self.next.wrapping_add(bytes - 1) & !(bytes - 1);
        self.next = start.wrapping_add(bytes);
        let text = String::new();
        self.wanted.push(Wanted {
            text,
            address: start,
            bytes: bytes as usize,
            is_float: false,
            is_supported: true,
        });
        (0..bytes)
            .map(|i| u64::from((self.peek)(start.wrapping_add(i)).unwrap_or(0)) << (8 * i))
            .sum()
    }
}

struct Field {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    bits: u32,
    conversion: u8,
}

impl Field {
    fn parse(rest: &mut &[u8], values: &mut Values<impl FnMut(u64) -> Option<u8>>) -> Option<Self> {
        let mut number = |rest: &mut &[u8]| match take_while(rest, b"*") {
            [] => take_while(rest, b"0123456789")
                .iter()
                .fold(0, |n, digit| (n * 10 + i32::from(digit - b'0')).min(LONGEST as i32)),
            _ => (values.take(4) as i32).clamp(-(LONGEST as i32), LONGEST as i32),
        };
        let mut flags = take_while(rest, b"-+ #0").to_vec();
        let width = number(rest);
        flags.extend((width < 0).then_some(b'-'));
        let precision = if take_while(rest, b".").is_empty() {
            None
        } else {
            usize::try_from(number(rest)).ok()
        };
        let bits = match take_while(rest, b"hlzjt") {
            b"" => 32,
            b"h" => 16,
            b"hh" => 8,
            _ => 64,
        };
        let conversion = *rest.split_off_first()?;
        Some(Self { flags, width: width.unsigned_abs() as usize, precision, bits, conversion })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")]
            .iter()
            .find(|sign| sign.0)
            .map_or("", |sign| sign.1)
    }

    fn render(&self, values: &mut Values<impl FnMut(u64) -> Option<u8>>) -> Option<Vec<u8>> {
        let (prefix, digits, may_pad_with_zeros) = match self.conversion.to_ascii_lowercase() {
            b'%' => return Some(vec![b'%']),
            b'c' => return Some(self.pad(vec![values.take(4) as u8])),
            b's' => {
                let start = values.take(8);
                let mut text =
                    if start == 0 { b"(null)".to_vec() } else { string(&mut values.peek, start) };
                text.truncate(self.precision.unwrap_or(LONGEST));
                return Some(self.pad(text));
            }
            b'p' => ("0x", format!("{:x}", values.take(8)), false),
            b'd' | b'i' | b'u' | b'o' | b'x' => {
                let (prefix, digits) =
                    self.integer(values.take(if self.bits == 64 { 8 } else { 4 }));
                (prefix, digits, self.precision.is_none())
            }
            b'f' | b'e' | b'g' | b'a' => {
                let value = f64::from_bits(values.take(8));
                (self.sign(value.is_sign_negative()), self.float(value.abs()), value.is_finite())
            }
            _ => return None,
        };
        let fills = may_pad_with_zeros && self.has(b'0') && !self.has(b'-');
        let width = if fills { self.width.saturating_sub(prefix.len()) } else { 0 };
        let text = format!("{prefix}{digits:0>width$}");
        Some(self.pad(
            if self.conversion.is_ascii_uppercase() { text.to_uppercase() } else { text }.into(),
        ))
    }

    fn pad(&self, text: Vec<u8>) -> Vec<u8> {
        let spaces = vec![b' '; self.width.saturating_sub(text.len())];
        if self.has(b'-') { [text, spaces] } else { [spaces, text] }.concat()
    }

    fn integer(&self, bits: u64) -> (&'static str, String) {
        let is_signed = matches!(self.conversion, b'd' | b'i');
        let value = Type {
            class: if is_signed { Class::Signed } else { Class::Unsigned },
            bits: self.bits,
        }
        .value(bits);
        let marked = |prefix| if self.has(b'#') && value != 0 { prefix } else { "" };
        let (prefix, digits) = match self.conversion {
            _ if value == 0 && self.precision == Some(0) => ("", String::new()),
            b'o' => (marked("0"), format!("{value:o}")),
            b'x' | b'X' => (marked("0x"), format!("{value:x}")),
            _ => (if is_signed { self.sign(value < 0) } else { "" }, value.abs().to_string()),
        };
        (prefix, format!("{digits:0>width$}", width = self.precision.unwrap_or(0)))
    }

    fn float(&self, value: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let scientific = |precision: usize| {
            let text = format!("{value:.precision$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (digits.to_owned(), exponent.parse::<i32>().unwrap_or(0))
        };
        let trimmed = |digits: String| match digits.contains('.') && !self.has(b'#') {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits,
        };
        match self.conversion.to_ascii_lowercase() {
            _ if !value.is_finite() => value.to_string().to_lowercase(),
            b'f' => format!("{value:.precision$}"),
            b'e' => {
                let (digits, exponent) = scientific(precision);
                format!("{digits}e{exponent:+03}")
            }
            b'g' => match scientific(precision.max(1) - 1) {
                (digits, exponent) if exponent < -4 || exponent >= precision.max(1) as i32 => {
                    format!("{}e{exponent:+03}", trimmed(digits))
                }
                (_, exponent) => trimmed(format!(
                    "{value:.*}",
                    (precision.max(1) as i32 - 1 - exponent) as usize
                )),
            },
            _ => {
                let (exponent, fraction) =
                    ((value.to_bits() >> 52) as i32, value.to_bits() << 12 >> 12);
                let power = if value == 0.0 { 0 } else { exponent.max(1) - 1023 };
                format!("0x{}p{power:+}", trimmed(format!("{}.{fraction:013x}", exponent.min(1))))
            }
        }
    }
}

fn take_while<'a>(rest: &mut &'a [u8], allowed: &[u8]) -> &'a [u8] {
    let length = rest.iter().take_while(|byte| allowed.contains(byte)).count();
    rest.split_off(..length).unwrap_or_default()
}

//! The bytes of a debug section, which PTX lists as numbers.

use crate::{Error, Unit, lex};

impl Unit<'_> {
    /// Empty if there is no such section. A label counts as 0, because only an assembler can place it.
    pub fn section(&self, name: &str) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for (_, text) in self.sections.iter().filter(|(known, _)| *known == name) {
            let tokens = lex::tokens(text)?;
            let mut width = 0;
            for (at, token) in tokens.iter().enumerate() {
                width = match token.text {
                    ".b8" => 1,
                    ".b16" => 2,
                    ".b32" => 4,
                    ".b64" => 8,
                    "," => width,
                    _ => continue,
                };
                let value = match &Vec::from_iter(
                    tokens[at + 1..].iter().take(3).map(|one| one.text),
                )[..]
                {
                    [_, "+", offset] => offset.parse().unwrap_or(0),
                    ["-", number, ..] => number.parse().map_or(0, u64::wrapping_neg),
                    [number, ..] => number.parse().unwrap_or(0),
                    [] => return Err(Error::at(token.line, format!("`{name}` lacks a value"))),
                };
                bytes.extend(&value.to_le_bytes()[..width]);
            }
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_little_endian_and_labels_are_zero() {
        let text = ".version 8.0\n.section .a {\n.b8 1,2\n.b16 259\n.b32 $end-$start\n.b16 .a+7\n}";
        let unit = crate::parse(text).unwrap();
        assert_eq!(unit.section(".a").unwrap(), [1, 2, 3, 1, 0, 0, 0, 0, 7, 0]);
        assert_eq!(unit.section(".b").unwrap(), []);
    }
}

//! `asm` statements, whose PTX passes through with its operands filled in.

use super::writer::{Writer, Written};
use crate::error::Error;
use crate::llvm::Operand;

impl<'a> Writer<'_, 'a> {
    pub fn assembly(
        &mut self,
        results: &[String],
        text: &str,
        constraints: &str,
        arguments: &[Operand<'a>],
    ) -> Written {
        if constraints.contains('*') {
            return Err(Error::not_available("an `asm` operand in memory"));
        }
        let mut operands = results.to_vec();
        let inputs = constraints.split(',').filter(|one| !one.starts_with(['=', '~']));
        for (constraint, argument) in inputs.zip(arguments) {
            let value = self.value(argument)?;
            // A number ties the input to that output.
            match constraint.parse().ok().and_then(|index: usize| results.get(index)) {
                Some(output) => {
                    self.code.copy(output, &value);
                    operands.push(output.clone());
                }
                None => operands.push(value),
            }
        }
        let unique = self.code.label().replace(|c: char| !c.is_ascii_digit(), "");
        let filled = fill_in(text, &operands, &unique)?;
        self.code.paste(filled);
        Ok(())
    }
}

/// An operand is `$0` or `${0}`, `${:uid}` is a number for the statement, and `$$` is a dollar.
fn fill_in(text: &str, operands: &[String], unique: &str) -> Written<String> {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('$') {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (field, next) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}').unwrap_or_default(),
            None if after.starts_with('$') => after.split_at(1),
            None => after.split_at(digits),
        };
        let operand = field.parse().ok().and_then(|index: usize| operands.get(index));
        filled += before;
        filled += match (field, operand) {
            ("$", _) => "$",
            (":uid", _) => unique,
            (_, Some(operand)) => operand,
            _ => return Err(Error::not_available("such an operand in an `asm` statement")),
        };
        rest = next;
    }
    Ok(filled + rest)
}

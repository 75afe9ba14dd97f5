//! What a function's values are made by.

use std::collections::HashMap;

use crate::llvm::{Function, Op, Operand, Type};

pub struct Locals<'f, 'a>(HashMap<&'a str, &'f Op<'a>>);

impl<'f, 'a> Locals<'f, 'a> {
    pub fn of(function: &'f Function<'a>) -> Self {
        Self(function.instructions().filter_map(|one| Some((one.result?, &one.op))).collect())
    }

    pub fn definition(&self, operand: &Operand) -> Option<&'f Op<'a>> {
        self.0.get(operand.local()?).copied()
    }

    /// The type of the local variable, if the operand is one's address.
    pub fn variable(&self, operand: &Operand) -> Option<&'f Type> {
        match self.definition(operand)? {
            Op::Allocate(ty, _) => Some(ty),
            _ => None,
        }
    }
}

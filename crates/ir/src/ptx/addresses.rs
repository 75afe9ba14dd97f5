//! Where a pointer points, as far as the code shows.

use super::facts::Facts;
use crate::llvm::{Global, Op, Operand, Space, UNSET, Value};

/// How many instructions back a value is followed.
const MAX_STEPS: usize = 64;
/// The same, where each step may fork.
const MAX_FORKS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root<'a> {
    Variable(&'a str),
    LocalVariable(&'a str),
    /// A parameter, or a pointer that was loaded or chosen.
    Value(&'a str),
    Number,
}

/// A value, the cast that widens it if there is one, and what it is multiplied by.
pub type Term<'a> = (&'a str, &'a str, i64);

/// The sum of a root, terms and an offset.
pub struct Address<'a> {
    pub root: Root<'a>,
    pub terms: Vec<Term<'a>>,
    pub offset: i64,
}

impl Address<'_> {
    pub fn is_unset(&self) -> bool {
        matches!(self.root, Root::Variable(name) if name.starts_with(UNSET))
    }
}

impl<'m, 'a> Facts<'m, 'a> {
    pub fn address(&self, pointer: &Operand<'a>) -> Address<'a> {
        let mut address = Address { root: Root::Number, terms: Vec::new(), offset: 0 };
        let mut pointer = pointer;
        for _ in 0..MAX_STEPS {
            let Some(Op::Address { base, offset, indices }) = self.definition(pointer) else {
                break;
            };
            address.offset = address.offset.wrapping_add(*offset);
            for (index, step) in indices {
                let (name, cast, added) = self.without_constant(index);
                address.terms.push((name, cast, *step));
                address.offset = address.offset.wrapping_add(added.wrapping_mul(*step));
            }
            pointer = base;
        }
        let (root, offset) = match (&pointer.value, self.definition(pointer)) {
            (Value::Global(name, offset), _) => (Root::Variable(name), *offset),
            (Value::Local(name), Some(Op::Allocate(..))) => (Root::LocalVariable(name), 0),
            (Value::Local(name), _) => (Root::Value(name), 0),
            _ => (Root::Number, pointer.constant().unwrap_or(0) as i64),
        };
        address.root = root;
        address.offset = address.offset.wrapping_add(offset);
        address
    }

    /// Splits `i + 3` into `i`, its cast and 3.
    fn without_constant(&self, index: &Operand<'a>) -> (&'a str, &'a str, i64) {
        let (mut index, mut cast, mut added) = (index, "", 0i64);
        for _ in 0..MAX_STEPS {
            match self.definition(index) {
                Some(Op::Unary(name @ ("sext" | "zext"), narrow)) if cast.is_empty() => {
                    (index, cast) = (narrow, name);
                }
                Some(Op::Binary { name: name @ ("add" | "or"), left, right, is_exact: true })
                    if *name == "or" || cast != "zext" =>
                {
                    let Some(constant) = right.constant() else { break };
                    if *name == "or" && (constant as i64) < 0 {
                        break;
                    }
                    (index, added) = (left, added.wrapping_add(constant as i64));
                }
                _ => break,
            }
        }
        (index.local().unwrap_or_default(), cast, added)
    }

    pub fn variable(&self, root: Root) -> Option<&'m Global<'a>> {
        let Root::Variable(name) = root else { return None };
        self.globals.get(name).copied()
    }

    /// The alignment that follows from a variable's own, and from the indices into it.
    pub fn known_alignment(&self, address: &Address<'a>) -> u64 {
        let Some(variable) = self.variable(address.root) else { return 1 };
        let mut zeros = (variable.align | address.offset as u64).trailing_zeros();
        for &(name, _, step) in &address.terms {
            let index = Operand { ty: crate::llvm::Type::VOID, value: Value::Local(name) };
            zeros = zeros.min(step.trailing_zeros() + self.low_zeros(&index, 0));
        }
        1 << zeros
    }

    fn low_zeros(&self, value: &Operand<'a>, depth: usize) -> u32 {
        if let Some(constant) = value.constant() {
            return constant.trailing_zeros();
        }
        let zeros = |operand| self.low_zeros(operand, depth + 1);
        match self.definition(value) {
            _ if depth == MAX_FORKS => 0,
            Some(Op::Unary("sext" | "zext" | "trunc", source)) => zeros(source),
            Some(Op::Binary { name, left, right, .. }) => match *name {
                "add" | "sub" | "or" | "xor" => zeros(left).min(zeros(right)),
                "and" => zeros(left).max(zeros(right)),
                "mul" => zeros(left) + zeros(right),
                "shl" => zeros(left) + right.constant().unwrap_or(0).min(64) as u32,
                _ => 0,
            },
            _ => 0,
        }
    }

    /// Whether every way to the pointer starts from a `__shared__` variable.
    pub fn is_shared(&self, pointer: &Operand<'a>) -> bool {
        let mut seen = Vec::new();
        let mut waiting = vec![pointer];
        while let Some(pointer) = waiting.pop() {
            if let Value::Global(name, _) = pointer.value {
                if self.globals.get(name).is_none_or(|global| global.space != Space::Shared) {
                    return false;
                }
                continue;
            }
            if seen.contains(&pointer.local()) {
                continue;
            }
            seen.push(pointer.local());
            match self.definition(pointer) {
                _ if seen.len() > MAX_STEPS => return false,
                Some(Op::Address { base, .. }) => waiting.push(base),
                Some(Op::Select([_, yes, no])) => waiting.extend([yes, no]),
                Some(phi @ Op::Phi(_)) => waiting.extend(phi.operands()),
                _ => return false,
            }
        }
        true
    }
}

//! Where a pointer points, as far as the code shows.

use super::facts::Facts;
use crate::llvm::{Global, Op, Operand, Space, Value};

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

/// Some bits of a value, widened by `cast` if that is not empty, and multiplied by `step`.
#[derive(PartialEq, Eq, Hash)]
pub struct Term<'a> {
    name: &'a str,
    bits: u64,
    cast: &'a str,
    step: i64,
}

/// The sum of a root, terms and an offset.
pub struct Address<'a> {
    pub root: Root<'a>,
    pub terms: Vec<Term<'a>>,
    pub offset: i64,
}

impl<'m, 'a> Facts<'m, 'a> {
    pub fn address(&self, pointer: &Operand<'a>) -> Address<'a> {
        let mut address = Address { root: Root::Number, terms: Vec::new(), offset: 0 };
        let mut pointer = pointer;
        for _ in 0..MAX_STEPS {
            let Some(Op::Address { base, offset, indices, .. }) = self.definition(pointer) else {
                break;
            };
            address.offset = address.offset.wrapping_add(*offset);
            for (index, step) in indices {
                let (term, added) = self.without_constant(index, *step);
                address.terms.push(term);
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

    /// Splits `i + 3` into `i` and 3.
    fn without_constant(&self, index: &Operand<'a>, step: i64) -> (Term<'a>, i64) {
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
        // LLVM writes `(i & ~3) + 3` as `i | 3`.
        let mut kept = u64::MAX;
        if let Some(Op::Binary { name: name @ ("and" | "or"), left, right, .. }) =
            self.definition(index)
            && let Some(constant) = right.constant().filter(|constant| *constant as i64 >= 0)
        {
            let (its_kept, set) =
                if *name == "and" { (constant, 0) } else { (!constant, constant) };
            (index, kept, added) = (left, its_kept, added.wrapping_add(set as i64));
        }
        let (name, bits) = (index.local().unwrap_or_default(), kept & self.possible_bits(index, 0));
        (Term { name, bits, cast, step }, added)
    }

    pub fn variable(&self, root: Root) -> Option<&'m Global<'a>> {
        let Root::Variable(name) = root else { return None };
        self.globals.get(name).copied()
    }

    /// The alignment that follows from a variable's own, and from the indices into it.
    pub fn known_alignment(&self, address: &Address<'a>) -> u64 {
        let Some(variable) = self.variable(address.root) else { return 1 };
        let mut zeros = (variable.align | address.offset as u64).trailing_zeros();
        for term in &address.terms {
            zeros = zeros.min(term.step.trailing_zeros() + term.bits.trailing_zeros());
        }
        1 << zeros
    }

    /// The bits that may be set in the value, once its sign has filled all 64.
    fn possible_bits(&self, value: &Operand<'a>, depth: usize) -> u64 {
        if let Some(constant) = value.constant() {
            return constant;
        }
        let bits = |operand| self.possible_bits(operand, depth + 1);
        let from = |lowest: u32| u64::MAX.unbounded_shl(lowest);
        let found = match self.definition(value) {
            _ if depth == MAX_FORKS => u64::MAX,
            Some(op) if op.intrinsic().is_some_and(|name| name.contains(".sreg.tid.")) => 1023,
            Some(Op::Unary("sext" | "zext" | "trunc", source)) => bits(source),
            Some(Op::Binary { name, left, right, .. }) => {
                let (a, b) = (bits(left), bits(right));
                match (*name, right.constant()) {
                    ("and", _) => a & b,
                    ("or" | "xor", _) => a | b,
                    ("add" | "sub", _) => from((a | b).trailing_zeros()),
                    ("mul", _) => from(a.trailing_zeros() + b.trailing_zeros()),
                    ("shl", Some(count @ 0..64)) => a << count,
                    ("lshr" | "ashr", Some(count @ 0..64)) => (a as i64 >> count) as u64,
                    _ => u64::MAX,
                }
            }
            _ => u64::MAX,
        };
        let sign_and_above = from(value.ty.bits().saturating_sub(1));
        if found & sign_and_above == 0 { found } else { found | sign_and_above }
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

//! Operands: registers, constants, addresses of variables and special registers.

use super::function::{Decoded, FunctionDecoder, Refusal, invalid};
use super::{Symbol, mnemonics};
use crate::alu::wide;
use crate::memory::address;
use crate::program::{Constant, Input, Op, Pc, Register, Special};
use crate::ptx::Operand;
use crate::types::Type;
use crate::{card, names};

/// The bits of a number when it is read as `ty`.
pub fn literal(operand: &Operand, ty: Type) -> Option<u64> {
    let as_float =
        |value: f64| if ty.bits == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
    Some(match *operand {
        Operand::Integer(value) if ty.is_float() => as_float(value as i64 as f64),
        Operand::Integer(value) if ty == Type::PREDICATE => (value != 0).into(),
        Operand::Single(bits) if ty.is_float() && ty.bits == 64 => {
            as_float(f32::from_bits(bits).into())
        }
        Operand::Double(bits) if ty.bits == 32 => as_float(f64::from_bits(bits)),
        Operand::Integer(bits) | Operand::Double(bits) => bits,
        Operand::Single(bits) => bits.into(),
        _ => return None,
    })
}

/// The elements of `{a, b}`, or the operand alone.
pub fn elements<'o, 'a>(operand: &'o Operand<'a>) -> &'o [Operand<'a>] {
    match operand {
        Operand::List(items) => items,
        single => std::slice::from_ref(single),
    }
}

impl<'a> FunctionDecoder<'_, 'a> {
    pub fn bits(&mut self, bits: u64) -> Input {
        self.module.constant(Constant::Bits(bits))
    }

    pub fn symbol(&mut self, name: &'a str) -> Option<Symbol> {
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = name[family.len()..].parse().unwrap_or(u64::MAX);
        for depth in (0..self.scopes.len()).rev() {
            if let Some(&symbol) = self.scopes[depth].symbols.get(name) {
                return Some(symbol);
            }
            if self.scopes[depth].families.get(family).is_some_and(|&count| number < count) {
                let symbol = Symbol::Register(self.new_registers(1));
                self.scopes[depth].symbols.insert(name, symbol);
                return Some(symbol);
            }
        }
        self.module.symbols.get(name).copied()
    }

    pub fn register(&mut self, name: &'a str) -> Decoded<Register> {
        match self.symbol(name) {
            Some(Symbol::Register(register)) => Ok(register),
            _ if name == "_" => Ok(self.new_registers(1)),
            _ => invalid(format!("`{name}` is not a register")),
        }
    }

    pub fn output(&mut self, operand: &Operand<'a>) -> Decoded<Register> {
        match operand {
            Operand::Name(name, 0) => self.register(name),
            _ => invalid("the result must go to a register"),
        }
    }

    /// `d` or `d|p`. A missing second output goes to a row that nothing reads.
    pub fn output_pair(&mut self, operand: &Operand<'a>) -> Decoded<[Register; 2]> {
        match elements(operand) {
            [only] => Ok([self.output(only)?, self.new_registers(1)]),
            [first, second] => Ok([self.output(first)?, self.output(second)?]),
            _ => invalid("it gives one result or two"),
        }
    }

    pub fn inputs(&mut self, operands: &[Operand<'a>], ty: Type) -> Decoded<Vec<Input>> {
        operands.iter().map(|operand| self.input(operand, ty)).collect()
    }

    pub fn input(&mut self, operand: &Operand<'a>, ty: Type) -> Decoded<Input> {
        match *operand {
            Operand::Name(name, offset) => self.named_input(name, offset),
            Operand::Not(name) => {
                let predicate = Input::Register(self.register(name)?);
                Ok(self.compute_new(&[predicate], wide(|a, _, _| !a)))
            }
            _ => literal(operand, ty)
                .map(|bits| self.bits(bits))
                .map_or_else(|| invalid("a bad operand"), Ok),
        }
    }

    pub fn special(&mut self, which: Special) -> Input {
        let to = self.new_registers(1);
        self.emit(Op::Special { to, which });
        Input::Register(to)
    }

    fn named_input(&mut self, name: &'a str, offset: i64) -> Decoded<Input> {
        let base = match self.symbol(name) {
            Some(Symbol::Register(register)) => Input::Register(register),
            Some(Symbol::Global(index)) => {
                return Ok(self.module.constant(Constant::Global(index, offset)));
            }
            Some(Symbol::Local(at) | Symbol::Parameter { local: Some(at), .. }) => {
                self.special(Special::Local(at))
            }
            Some(Symbol::Parameter { .. }) => return Err(Refusal::NotSimulated),
            Some(Symbol::Argument { index, .. }) => self.bits(address::of_argument(index)),
            Some(Symbol::Shared(index)) => {
                self.function.uses_shared.push(index);
                let name = names::short_name(name);
                let names = &mut self.function.dynamic_names;
                if index == 0 && names.iter().all(|known| known.0 != name) {
                    names.push((name.clone(), self.code.len() as Pc));
                }
                match names.iter().skip(1).position(|known| index == 0 && known.0 == name) {
                    Some(alias) => self.special(Special::Alias(alias)),
                    None => self.bits(address::of_shared(index)),
                }
            }
            Some(Symbol::Function(index)) => {
                self.module.program.pointed_to.push(index);
                self.bits(address::of_function(index))
            }
            None if name == "WARP_SZ" => self.bits(32),
            None if name == "%nsmid" => self.bits(card::MULTIPROCESSORS.into()),
            None if mnemonics::is_special_register(name) => return Err(Refusal::NotSimulated),
            None => match special_register(name) {
                Some(which) => self.special(which),
                None => return invalid(format!("`{name}` is not declared")),
            },
        };
        if offset == 0 {
            return Ok(base);
        }
        let offset = self.bits(offset as u64);
        Ok(self.compute_new(&[base, offset], wide(|a, b, _| a.wrapping_add(b))))
    }
}

fn special_register(name: &str) -> Option<Special> {
    let (name, axis) = name.split_once('.').unwrap_or((name, ""));
    let axis = ["x", "y", "z"].iter().position(|&known| known == axis);
    Some(match name {
        "%tid" => Special::Thread(axis?),
        "%ntid" => Special::BlockSize(axis?),
        "%ctaid" => Special::Block(axis?),
        "%nctaid" => Special::GridSize(axis?),
        "%laneid" => Special::Lane,
        "%warpid" => Special::Warp,
        "%lanemask_lt" => Special::LaneMask([true, false, false]),
        "%lanemask_le" => Special::LaneMask([true, true, false]),
        "%lanemask_eq" => Special::LaneMask([false, true, false]),
        "%lanemask_ge" => Special::LaneMask([false, true, true]),
        "%lanemask_gt" => Special::LaneMask([false, false, true]),
        "%smid" => Special::Multiprocessor,
        "%dynamic_smem_size" => Special::DynamicSharedBytes,
        "%clock" | "%clock64" | "%globaltimer" => Special::Clock,
        _ => return None,
    })
}

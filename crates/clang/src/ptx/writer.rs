//! The state of one function while its PTX is written, and the registers behind its values.

use std::collections::HashMap;

use super::code::Code;
use super::facts::Facts;
use super::names::{literal, mask, symbol, width};
use crate::error::Error;
use crate::llvm::{Function, Instruction, Operand, Space, Type, Value};

pub type Written<T = ()> = Result<T, Error>;

/// A register that nothing writes. The simulator reports what its value goes on to decide.
pub const NEVER_SET: &str = "%unset";

pub struct Writer<'m, 'a> {
    pub function: &'m Function<'a>,
    pub facts: &'m Facts<'m, 'a>,
    pub optimise: bool,
    pub code: Code,
    /// The index of the block that is being written.
    pub block: usize,
    /// For each label of the IR, its block's index and its label in PTX.
    pub labels: HashMap<&'m str, (usize, String)>,
    /// A kernel's structs that are read where they are, with their symbols and sizes.
    pub arguments: HashMap<&'a str, (String, u64)>,
    pub local_bytes: u64,
    /// What the last `debug` statement has said.
    pub scope: Option<Option<usize>>,
    /// One for each number in a value.
    registers: HashMap<&'a str, Vec<String>>,
}

impl<'m, 'a> Writer<'m, 'a> {
    pub fn new(function: &'m Function<'a>, facts: &'m Facts<'m, 'a>, optimise: bool) -> Self {
        let mut code = Code::default();
        code.place = function.place;
        let mut labels = HashMap::new();
        for (index, block) in function.blocks.iter().enumerate() {
            labels.insert(block.label.as_str(), (index, code.label()));
        }
        let (arguments, registers) = (HashMap::new(), HashMap::new());
        Self {
            function,
            facts,
            optimise,
            code,
            block: 0,
            labels,
            arguments,
            local_bytes: 0,
            scope: None,
            registers,
        }
    }

    pub fn registers_of(&mut self, name: &'a str, ty: &Type) -> Written<Vec<String>> {
        let count = ty.scalars()?.len();
        let code = &mut self.code;
        let make = || (0..count).map(|_| code.register()).collect();
        let registers = self.registers.entry(name).or_insert_with(make);
        if registers.len() != count {
            return Err(Error::damaged(format!("`%{name:.40}` has two types")));
        }
        Ok(registers.clone())
    }

    /// Where an instruction's result goes.
    pub fn results(&mut self, instruction: &Instruction<'a>) -> Written<Vec<String>> {
        match instruction.result {
            Some(name) => self.registers_of(name, &instruction.ty),
            None => Ok(instruction.ty.scalars()?.iter().map(|_| self.code.register()).collect()),
        }
    }

    pub fn result(&mut self, instruction: &Instruction<'a>) -> Written<String> {
        only(self.results(instruction)?)
    }

    /// A register or a constant for each number in the operand.
    pub fn values(&mut self, operand: &Operand<'a>) -> Written<Vec<String>> {
        let scalars = operand.ty.scalars()?;
        let values = match &operand.value {
            Value::Local(name) => {
                self.check_defined(name)?;
                self.registers_of(name, &operand.ty)?
            }
            Value::Global(name, offset) => vec![self.address_of(name, *offset)?],
            Value::Bits(bits) => vec![literal(*bits, &operand.ty)],
            Value::Zero => scalars.iter().map(|(_, ty)| literal(0, ty)).collect(),
            Value::Undefined => vec![NEVER_SET.to_owned(); scalars.len()],
            Value::Text(bytes) => bytes.iter().map(u8::to_string).collect(),
            Value::Members(members) => {
                let mut values = Vec::new();
                for member in members {
                    values.extend(self.values(member)?);
                    if values.len() > scalars.len() {
                        break;
                    }
                }
                values
            }
        };
        if values.len() != scalars.len() {
            return Err(Error::damaged("a constant does not fit its type"));
        }
        Ok(values)
    }

    pub fn value(&mut self, operand: &Operand<'a>) -> Written<String> {
        only(self.values(operand)?)
    }

    /// Otherwise it would pass for a variable that the reader had not set.
    fn check_defined(&self, name: &str) -> Written {
        if self.facts.type_of(name).is_none() && !self.registers.contains_key(name) {
            return Err(Error::damaged(format!("`%{name:.40}` is not defined")));
        }
        Ok(())
    }

    /// An integer that fills the width of the arithmetic on it.
    pub fn extended(&mut self, operand: &Operand<'a>, is_signed: bool) -> Written<String> {
        let bits = operand.ty.bits();
        if bits == width(&operand.ty) {
            self.value(operand)
        } else {
            self.widened(operand, is_signed)
        }
    }

    /// An integer that fills 64 bits.
    pub fn widened(&mut self, operand: &Operand<'a>, is_signed: bool) -> Written<String> {
        let bits = operand.ty.bits();
        if let Some(constant) = operand.constant() {
            let kept = if is_signed { u64::MAX } else { mask(bits) };
            return Ok(((constant & kept) as i64).to_string());
        }
        if bits == 64 {
            return self.value(operand);
        }
        let to = self.code.register();
        self.widen_into(&to, operand, is_signed)?;
        Ok(to)
    }

    pub fn widen_into(&mut self, to: &str, operand: &Operand<'a>, is_signed: bool) -> Written {
        let value = self.value(operand)?;
        let (bits, sign) = (operand.ty.bits(), sign_letter(is_signed));
        match bits {
            1 => {
                self.code.assign(to, "selp.b64", &[if is_signed { "-1" } else { "1" }, "0", &value])
            }
            8 | 16 | 32 => self.code.assign(to, &format!("cvt.{sign}64.{sign}{bits}"), &[&value]),
            _ => self.code.assign(to, &format!("bfe.{sign}64"), &[&value, "0", &bits.to_string()]),
        }
        Ok(())
    }

    fn address_of(&mut self, name: &str, offset: i64) -> Written<String> {
        let global = self.facts.globals.get(name);
        let start = match global {
            Some(shared) if shared.space == Space::Shared => {
                self.code.compute("cvta.shared.u64", &[&symbol(name)])
            }
            _ => symbol(name),
        };
        Ok(self.plus(start, offset))
    }

    pub fn plus(&mut self, address: String, offset: i64) -> String {
        match offset {
            0 => address,
            _ => self.code.compute("add.s64", &[&address, &offset.to_string()]),
        }
    }

    /// The simulator tells one local array from the next by what is added to `%SP`.
    pub fn allocate(&mut self, to: &str, ty: &Type, align: u64) -> Written {
        const MAX_LOCAL_BYTES: u64 = 1 << 42;
        let start = self.local_bytes.next_multiple_of(align);
        self.local_bytes = start + ty.bytes.max(1);
        if self.local_bytes > MAX_LOCAL_BYTES {
            return Err(Error::not_available("so much local memory"));
        }
        self.code.assign(to, "add.u64", &["%SP", &start.to_string()]);
        Ok(())
    }

    pub fn copy_all(&mut self, to: &[String], from: &[String]) -> Written {
        if to.len() != from.len() {
            return Err(Error::damaged("a value does not fit its type"));
        }
        for (to, from) in to.iter().zip(from) {
            self.code.copy(to, from);
        }
        Ok(())
    }
}

pub fn sign_letter(is_signed: bool) -> char {
    if is_signed { 's' } else { 'u' }
}

fn only(mut values: Vec<String>) -> Written<String> {
    let last = values.pop().filter(|_| values.is_empty());
    last.ok_or_else(|| Error::damaged("a number was expected"))
}

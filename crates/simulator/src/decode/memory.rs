//! Loads, stores, atomics, fences and conversions between address spaces.

use super::function::{Decoded, FunctionDecoder, Refusal, invalid};
use super::operands::elements;
use super::{Symbol, ZERO};
use crate::alu::{self, Opcode, Update, wide};
use crate::memory::address;
use crate::program::{Action, Input, MemoryOp, Op, Register, Special, Stored, Strength};
use crate::ptx::Operand;
use crate::types::Type;

const SPACES: [&str; 6] = ["global", "local", "const", "param", "shared", "shared::cta"];

impl<'a> FunctionDecoder<'_, 'a> {
    pub fn memory_access(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        let ty = opcode.last_type().filter(|ty| ty.bits >= 8).ok_or(Refusal::NotSimulated)?;
        let count = opcode.choose(&[("v2", 2), ("v4", 4)]).unwrap_or(1);
        let in_shared_window =
            opcode.one_of(&SPACES).is_some_and(|space| space.starts_with("shared"));
        let is_block_scoped = opcode.one_of(&["cta", "gpu", "sys"]) == Some("cta");
        let strength = self.ordering(opcode, is_block_scoped);
        let is_copy = opcode.take("copy");
        opcode.drop_cache_hints();
        let is_load = opcode.name.starts_with("ld");
        let (address, values) = match (opcode.name, operands) {
            ("ld" | "ldu", [values, address]) | ("st", [address, values]) => {
                (address, elements(values))
            }
            ("atom", [_, address, values @ ..]) | ("red", [address, values @ ..]) => {
                (address, values)
            }
            _ => return invalid("the wrong number of operands"),
        };
        let Operand::Address(address) = address else { return invalid("it needs an address") };
        let [address] = &address[..] else { return invalid("a bad address") };

        let action = if matches!(opcode.name, "atom" | "red") {
            let (update, kind) =
                alu::atomic(opcode, ty).filter(|_| count == 1).ok_or(Refusal::NotSimulated)?;
            let from = match (&self.inputs(values, ty)?[..], kind == Update::CompareAndSwap) {
                (&[value], false) => [value, ZERO],
                (&[expected, value], true) => [expected, value],
                _ => return invalid("the wrong number of operands"),
            };
            let to = if opcode.name == "atom" {
                self.output(&operands[0])?
            } else {
                self.new_registers(1)
            };
            Action::Atomic { to, from, update, kind }
        } else if values.len() != count {
            return invalid(format!("it moves {count} values"));
        } else if self.parameter_access(address, values, ty, is_load)? {
            return Ok(());
        } else if is_load {
            Action::Load(
                values.iter().map(|value| self.output(value).map(Some)).collect::<Decoded<_>>()?,
            )
        } else {
            Action::Store { from: self.inputs(values, ty)?, value: Stored::Varying }
        };
        let (base, offset) = self.base_and_offset(address)?;
        let plain = MemoryOp::plain(action, base, offset, ty);
        self.emit(Op::Memory(Box::new(MemoryOp {
            strength,
            in_shared_window,
            is_block_scoped,
            is_copy,
            ..plain
        })));
        Ok(())
    }

    pub fn base_and_offset(&mut self, address: &Operand<'a>) -> Decoded<(Input, i64)> {
        Ok(match *address {
            Operand::Name(name, offset) => {
                (self.input(&Operand::Name(name, 0), Type::U64)?, offset)
            }
            _ => (self.input(address, Type::U64)?, 0),
        })
    }

    /// Emits the fence that a releasing access implies.
    fn ordering(&mut self, opcode: &mut Opcode, block_only: bool) -> Strength {
        let ordering = opcode.one_of(&["relaxed", "acquire", "release", "acq_rel"]);
        if matches!(ordering, Some("release" | "acq_rel")) {
            self.emit(Op::Fence { block_only });
        }
        let name = opcode.name;
        match name {
            "atom" | "red" => Strength::Atomic,
            _ if ordering.is_some() => Strength::Atomic,
            _ if opcode.take("volatile") => Strength::Volatile,
            _ => Strength::Plain,
        }
    }

    /// A parameter addressed by name needs no memory. Returns whether `address` was one.
    fn parameter_access(
        &mut self,
        address: &Operand<'a>,
        values: &[Operand<'a>],
        ty: Type,
        is_load: bool,
    ) -> Decoded<bool> {
        let Operand::Name(name, start) = *address else { return Ok(false) };
        let symbol = self.symbol(name);
        let Some(Symbol::Parameter { bytes, .. } | Symbol::Argument { bytes, .. }) = symbol else {
            return Ok(false);
        };
        let fits = |start: &usize| {
            start + values.len() * ty.bytes() <= bytes && start.is_multiple_of(ty.bytes())
        };
        let Some(start) = usize::try_from(start).ok().filter(fits) else {
            return invalid(format!("the access does not fit `{name}`"));
        };
        for (position, value) in values.iter().enumerate() {
            let offset = start + position * ty.bytes();
            match symbol {
                Some(Symbol::Argument { index, .. }) if is_load => {
                    let to = self.output(value)?;
                    self.emit(Op::Argument { to, index, offset, ty });
                }
                Some(Symbol::Parameter { first, .. }) => {
                    let (row, shift) = (first + offset as u32 / 8, offset % 8 * 8);
                    if is_load {
                        let to = self.output(value)?;
                        self.compute(
                            to,
                            &[Input::Register(row)],
                            wide(move |row, _, _| ty.extend(row >> shift)),
                        );
                    } else if ty.bytes() == bytes {
                        let from = self.input(value, ty)?;
                        self.copy(row, from);
                    } else {
                        let (from, mask) = (self.input(value, ty)?, ty.mask() << shift);
                        let insert = wide(move |row, value, _| row & !mask | value << shift & mask);
                        self.compute(row, &[Input::Register(row), from], insert);
                    }
                }
                _ => return invalid("a kernel's parameters are read-only"),
            }
        }
        Ok(true)
    }

    pub fn copy_to_local(&mut self, rows: std::ops::Range<Register>, at: usize) {
        let base = self.special(Special::Local(at));
        for (index, row) in rows.enumerate() {
            let store = Action::Store { from: vec![Input::Register(row)], value: Stored::Varying };
            self.emit(Op::Memory(Box::new(MemoryOp::plain(
                store,
                base,
                index as i64 * 8,
                Type::U64,
            ))));
        }
    }

    /// Every space but the shared one uses generic addresses, so most conversions are copies.
    pub fn address_space(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        let space = opcode.one_of(&SPACES).ok_or(Refusal::NotSimulated)?;
        let from_generic = opcode.take("to");
        opcode.last_type();
        let [to, from] = operands else { return invalid("it takes 2 operands") };
        let (to, from) = (self.output(to)?, self.input(from, Type::U64)?);
        let window = match space {
            "shared" | "shared::cta" => address::Window::Shared,
            "local" => address::Window::Local,
            "global" => address::Window::Global,
            _ if opcode.name == "isspacep" => return Err(Refusal::NotSimulated),
            _ => address::Window::Global,
        };
        if opcode.name == "isspacep" {
            self.compute(to, &[from], wide(move |a, _, _| (address::window(a) == window).into()));
        } else if window == address::Window::Shared {
            let step = if from_generic { address::SHARED.wrapping_neg() } else { address::SHARED };
            self.compute(to, &[from], wide(move |a, _, _| a.wrapping_add(step)));
        } else {
            self.copy(to, from);
        }
        Ok(())
    }

    pub fn fence(&mut self, opcode: &mut Opcode) -> Decoded {
        opcode.one_of(&["sc", "acq_rel"]);
        let scope = opcode.one_of(&["cta", "gl", "gpu", "sys"]).ok_or(Refusal::NotSimulated)?;
        self.emit(Op::Fence { block_only: scope == "cta" });
        Ok(())
    }
}

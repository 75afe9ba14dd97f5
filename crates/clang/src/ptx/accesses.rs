//! Loads, stores and atomics.

use super::addresses::Root;
use super::names::{in_memory, width};
use super::vectors::Vector;
use super::writer::{Writer, Written};
use crate::error::Error;
use crate::llvm::{Access, Instruction, Op, Operand, Type};

/// How an instruction names a place in memory.
#[derive(Clone)]
pub struct Target {
    /// Such as `.shared`. Empty for a plain access through a generic address.
    pub modifiers: String,
    pub base: String,
    pub offset: i64,
}

impl Target {
    pub fn at(&self, offset: u64) -> String {
        format!("[{}+{}]", self.base, self.offset.wrapping_add(offset as i64))
    }
}

impl<'a> Writer<'_, 'a> {
    /// An index into shared memory wraps at 32 bits, so `tile[threadIdx.x - 1]` lies just before
    /// the tile. The low half of a generic address is the shared one.
    pub fn target(&mut self, pointer: &Operand<'a>, is_volatile: bool) -> Written<Target> {
        let mut modifiers = String::from(if is_volatile { ".volatile" } else { "" });
        if self.facts.is_shared(pointer) {
            modifiers += ".shared";
        }
        let (base, offset) = match self.facts.definition(pointer) {
            Some(Op::Address { base, offset, indices, .. }) if indices.is_empty() => {
                (base, *offset)
            }
            _ => (pointer, 0),
        };
        let mut base = self.value(base)?;
        if base.parse::<i64>().is_ok() {
            base = self.code.compute("mov.b64", &[&base]);
        }
        Ok(Target { modifiers, base, offset })
    }

    /// A field of a kernel's struct is read as a parameter, which tells the simulator that every
    /// thread gets the same.
    fn source(&mut self, access: &Access<'a>, bytes: u64) -> Written<Target> {
        let address = self.facts.address(&access.pointer);
        if let Root::Value(name) = address.root
            && let Some((symbol, size)) = self.arguments.get(name)
            && let Ok(offset) = u64::try_from(address.offset)
            && address.terms.is_empty()
            && offset + bytes <= *size
            && offset.is_multiple_of(bytes.next_power_of_two())
        {
            let base = symbol.clone();
            return Ok(Target { modifiers: ".param".into(), base, offset: address.offset });
        }
        self.target(&access.pointer, access.is_volatile)
    }

    fn variable_in_a_register(&mut self, pointer: &Operand<'a>) -> Written<Option<String>> {
        let name = pointer.local().filter(|name| self.facts.in_registers.contains(name));
        name.map(|_| self.value(pointer)).transpose()
    }

    pub fn load(&mut self, instruction: &Instruction<'a>, access: &Access<'a>) -> Written {
        let results = self.results(instruction)?;
        if let Some(variable) = self.variable_in_a_register(&access.pointer)? {
            return self.copy_all(&results, &[variable]);
        }
        let source = self.source(access, instruction.ty.bytes)?;
        for (to, (start, ty)) in results.iter().zip(instruction.ty.scalars()?) {
            let modifiers = &source.modifiers;
            let Some(pieces) = pieces(&ty, access.align | start) else {
                let (ty, address) = (in_memory(&ty), source.at(start));
                self.code.act(format!("ld{modifiers}.{ty} {to}, {address}"));
                continue;
            };
            let mut whole = "0".to_owned();
            for (offset, bits) in pieces {
                let (piece, address) = (self.code.register(), source.at(start + offset));
                self.code.act(format!("ld{modifiers}.u{bits} {piece}, {address}"));
                let field = [(offset * 8).to_string(), bits.to_string()];
                whole = self.code.compute("bfi.b64", &[&piece, &whole, &field[0], &field[1]]);
            }
            self.code.copy(to, &whole);
        }
        Ok(())
    }

    pub fn store(&mut self, access: &Access<'a>, value: &Operand<'a>) -> Written {
        let values = self.values(value)?;
        if let Some(variable) = self.variable_in_a_register(&access.pointer)? {
            // A union's member may be narrower than the whole.
            let bits = value.ty.bits();
            match self.facts.definition(&access.pointer) {
                Some(Op::Allocate(whole, _)) if whole.bits() > bits => {
                    let operands = [&values[0], &variable, "0", &bits.to_string()];
                    self.code.assign(&variable, "bfi.b64", &operands);
                }
                _ => self.code.copy(&variable, &values[0]),
            }
            return Ok(());
        }
        let target = self.target(&access.pointer, access.is_volatile)?;
        for (from, (start, ty)) in values.iter().zip(value.ty.scalars()?) {
            let modifiers = &target.modifiers;
            let Some(pieces) = pieces(&ty, access.align | start) else {
                let (ty, address) = (in_memory(&ty), target.at(start));
                self.code.act(format!("st{modifiers}.{ty} {address}, {from}"));
                continue;
            };
            for (offset, bits) in pieces {
                let piece = self.code.compute("shr.u64", &[from, &(offset * 8).to_string()]);
                let address = target.at(start + offset);
                self.code.act(format!("st{modifiers}.u{bits} {address}, {piece}"));
            }
        }
        Ok(())
    }

    /// `block` holds the vector's members.
    pub fn vector(&mut self, vector: &Vector, block: &[Instruction<'a>]) -> Written {
        let mut elements = Vec::new();
        for member in &vector.members {
            elements.push(match member.map(|index| &block[index]) {
                Some(Instruction { op: Op::Store(_, value), .. }) => self.value(value)?,
                Some(load) => self.result(load)?,
                None => self.code.register(),
            });
        }
        let (length, elements) = (elements.len(), elements.join(", "));
        let lead = &block[vector.lead];
        let (mut target, ty, is_store) = match &lead.op {
            Op::Store(access, value) => (self.target(&access.pointer, false)?, &value.ty, true),
            Op::Load(access) => (self.target(&access.pointer, false)?, &lead.ty, false),
            _ => return Err(Error::damaged("an access was expected")),
        };
        let position = vector.members.iter().take_while(|member| **member != Some(vector.lead));
        target.offset = target.offset.wrapping_sub(position.count() as i64 * ty.bytes as i64);
        // A struct's fields may be of both kinds, and a float's type would convert an integer.
        let has_kind_of_lead = |index: &usize| match &block[*index].op {
            Op::Store(_, value) => value.ty.is_float() == ty.is_float(),
            _ => block[*index].ty.is_float() == ty.is_float(),
        };
        let ty = match vector.members.iter().flatten().all(has_kind_of_lead) {
            true => in_memory(ty),
            false => format!("b{}", ty.bits()),
        };
        let (form, address) = (format!("{}.v{length}.{ty}", target.modifiers), target.at(0));
        self.code.act(match is_store {
            true => format!("st{form} {address}, {{{elements}}}"),
            false => format!("ld{form} {{{elements}}}, {address}"),
        });
        Ok(())
    }

    pub fn atomic(
        &mut self,
        instruction: &Instruction<'a>,
        name: &str,
        pointer: &Operand<'a>,
        operands: &[Operand<'a>],
    ) -> Written {
        // A GPU has no atomics on a thread's own variables, and NVRTC also traps here.
        if matches!(self.facts.address(pointer).root, Root::LocalVariable(_)) {
            self.code.act("trap".into());
        }
        let (update, kind) = match name {
            "add" | "sub" => ("add", 'u'),
            "fadd" => ("add", 'f'),
            "and" | "or" | "xor" | "cas" => (name, 'b'),
            "xchg" => ("exch", 'b'),
            "min" | "max" => (name, 's'),
            "umin" => ("min", 'u'),
            "umax" => ("max", 'u'),
            "uinc_wrap" => ("inc", 'u'),
            "udec_wrap" => ("dec", 'u'),
            _ => return Err(Error::not_available(format!("the atomic operation `{name:.40}`"))),
        };
        let mut values = Vec::new();
        for operand in operands {
            values.push(self.value(operand)?);
        }
        let ty = &operands[0].ty;
        if name == "sub" {
            values[0] = self.code.compute("neg.s64", &[&values[0]]);
        }
        let (results, target) = (self.results(instruction)?, self.target(pointer, false)?);
        let form = format!("{}.{update}.{kind}{}", target.modifiers, ty.bits());
        self.code.act(format!(
            "atom{form} {}, {}, {}",
            results[0],
            target.at(0),
            values.join(", ")
        ));
        if let [old, has_swapped] = &results[..] {
            self.code.assign(has_swapped, &format!("setp.eq.u{}", width(ty)), &[old, &values[0]]);
        }
        Ok(())
    }
}

/// The offset and the bits of each access that moves a number, unless one will do. `align` may have
/// higher bits set too.
fn pieces(ty: &Type, align: u64) -> Option<Vec<(u64, u64)>> {
    let bytes = u64::from(ty.bits().div_ceil(8));
    let widest = 1 << align.trailing_zeros();
    if bytes == ty.bytes && bytes <= widest {
        return None;
    }
    let mut pieces = Vec::new();
    let mut offset = 0;
    while offset < bytes {
        let size = u64::min(widest, 1 << (bytes - offset).ilog2());
        pieces.push((offset, size * 8));
        offset += size;
    }
    Some(pieces)
}

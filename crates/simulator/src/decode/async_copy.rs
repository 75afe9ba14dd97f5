//! `cp.async`: a copy from global to shared memory, which a later instruction waits for.

use super::ZERO;
use super::function::{Decoded, FunctionDecoder, Refusal};
use crate::alu::Opcode;
use crate::program::{Action, Input, MemoryOp, Op, Stored};
use crate::ptx::Operand::{self, Address, Integer};
use crate::types::Type;

impl<'a> FunctionDecoder<'_, 'a> {
    pub fn async_copy(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        opcode.drop_cache_hints();
        opcode.take("global");
        let kinds = ["commit_group", "wait_group", "wait_all", "shared", "shared::cta"];
        match (opcode.one_of(&kinds).ok_or(Refusal::NotSimulated)?, operands) {
            ("commit_group", []) => self.emit(Op::CommitCopies),
            ("wait_group", [Integer(groups)]) => self.emit(Op::WaitForCopies(*groups as u32)),
            ("wait_all", []) => {
                self.emit(Op::CommitCopies);
                self.emit(Op::WaitForCopies(0));
            }
            (_, [Address(to), Address(from), Integer(bytes @ (4 | 8 | 16)), rest @ ..]) => {
                let read = match rest {
                    [] => bytes,
                    [Integer(read)] if (0..=*bytes).contains(read) => read,
                    _ => return Err(Refusal::NotSimulated),
                };
                let ([to], [from]) = (&to[..], &from[..]) else {
                    return Err(Refusal::NotSimulated);
                };
                self.copy_and_pad(to, from, *read as usize, *bytes as usize)?;
            }
            _ => return Err(Refusal::NotSimulated),
        }
        Ok(())
    }

    /// Copies `read` bytes, and fills the rest of `bytes` with zeros.
    fn copy_and_pad(
        &mut self,
        to: &Operand<'a>,
        from: &Operand<'a>,
        read: usize,
        bytes: usize,
    ) -> Decoded {
        let ((to, to_offset), (from, from_offset)) =
            (self.base_and_offset(to)?, self.base_and_offset(from)?);
        let (ty, step) =
            if read == bytes { (Type::U32, bytes) } else { (Type { bits: 8, ..Type::U32 }, 1) };
        for start in (0..bytes).step_by(step) {
            let count = step / ty.bytes();
            let mut values = vec![ZERO; count];
            if start < read {
                let registers = (self.new_registers(count)..).take(count);
                values = registers.clone().map(Input::Register).collect();
                let load = Action::Load(registers.map(Some).collect());
                let offset = from_offset.wrapping_add(start as i64);
                self.emit(Op::Memory(Box::new(MemoryOp::plain(load, from, offset, ty))));
            }
            let store = Action::Store { from: values, value: Stored::Varying };
            let plain = MemoryOp::plain(store, to, to_offset.wrapping_add(start as i64), ty);
            self.emit(Op::Memory(Box::new(MemoryOp {
                in_shared_window: true,
                is_async: true,
                ..plain
            })));
        }
        Ok(())
    }
}

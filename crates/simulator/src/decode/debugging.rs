//! The checking build's `debug` statements, which say where the reader's variables are.

use super::function::{Decoded, FunctionDecoder, invalid};
use crate::alu::Opcode;
use crate::program::{Home, Op, Scope};
use crate::ptx::Operand::{self, Integer};

impl<'a> FunctionDecoder<'_, 'a> {
    pub fn debug(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        match (opcode.one_of(&["skip", "scope", "register", "memory"]), operands) {
            (Some("skip"), []) => self.debug_scope = Scope::Skipped,
            (Some("scope"), []) => self.debug_scope = Scope::NoVariables,
            (Some("scope"), [Integer(last)]) => self.debug_scope = Scope::UpTo(*last as u32),
            (Some(kind), [Integer(variable), register, Integer(fresh_bytes)]) => {
                let register = self.output(register)?;
                let home = if kind == "memory" {
                    Home::Memory(register)
                } else {
                    Home::Register(register)
                };
                self.module.program.homes.insert(*variable as usize, home);
                if *fresh_bytes > 0 {
                    self.emit(Op::Declare(home, *fresh_bytes as usize));
                }
            }
            _ => return invalid("bad operands"),
        }
        Ok(())
    }
}

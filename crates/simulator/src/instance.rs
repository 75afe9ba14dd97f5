//! A program whose variables have been placed in memory.

use std::sync::Arc;

use crate::Error;
use crate::lanes::Row;
use crate::memory::{Kind, Memory};
use crate::names;
use crate::program::{Constant, Program};

pub struct Instance {
    pub program: Arc<Program>,
    /// Each constant across a whole row, so that it reads like a register.
    pub constants: Vec<Row>,
    pub variables: Vec<u64>,
    /// The checking build of the same source, with the same variables.
    #[cfg(feature = "driver")]
    pub checking: Option<Box<Instance>>,
}

impl Instance {
    pub fn new(program: Arc<Program>, memory: &mut Memory) -> Result<Self, Error> {
        Self::placed(program, memory, &[])
    }

    /// `placed` has the names and addresses of the variables that are in memory already.
    pub fn placed(
        program: Arc<Program>,
        memory: &mut Memory,
        placed: &[(String, u64)],
    ) -> Result<Self, Error> {
        let bytes =
            program.globals.iter().fold(0usize, |sum, global| sum.saturating_add(global.bytes));
        if !memory.has_room(bytes) {
            return Err(Error::OutOfMemory { bytes });
        }
        let mut variables = Vec::new();
        for global in &program.globals {
            if let Some((_, base)) = placed.iter().find(|(name, _)| *name == global.name) {
                variables.push(*base);
                continue;
            }
            let kind = if global.is_constant { Kind::Constant } else { Kind::Variable };
            let (base, buffer) = memory.allocate(global.bytes, kind)?;
            buffer.written.fill(0..global.bytes, true);
            buffer.label = Some(format!("`{}`", names::short_name(&global.name)));
            variables.push(base);
        }
        let resolve = |constant| match constant {
            Constant::Bits(bits) => bits,
            Constant::Global(index, offset) => variables[index].wrapping_add_signed(offset),
        };
        for (global, &base) in program.globals.iter().zip(&variables) {
            let Some(buffer) = memory.get_mut(base) else { continue };
            for initial in &global.initial {
                let bytes = (resolve(initial.value) >> initial.shift).to_le_bytes();
                buffer.data()[initial.offset..][..initial.bytes]
                    .copy_from_slice(&bytes[..initial.bytes]);
            }
        }
        let constants = program.constants.iter().map(|&constant| [resolve(constant); 32]).collect();
        Ok(Self {
            program,
            constants,
            variables,
            #[cfg(feature = "driver")]
            checking: None,
        })
    }
}

//! Calls, and a function's side of them. Arguments and results pass in registers.

use super::accesses::Target;
use super::bulk::Source;
use super::names::{in_memory, symbol};
use super::writer::{Writer, Written};
use crate::error::Error;
use crate::llvm::{Callee, Instruction, Operand, Parameter, Type, Value};

/// What `__syncthreads` calls.
const BARRIER: &str = "nvvm.barrier.cta.sync.aligned.all";

impl<'a> Writer<'_, 'a> {
    pub fn call(
        &mut self,
        instruction: &Instruction<'a>,
        callee: &Callee<'a>,
        arguments: &[Operand<'a>],
        aligns: &[u64],
    ) -> Written {
        if instruction.op.is_a_hint() {
            return Ok(());
        }
        let results = self.results(instruction)?;
        if let Some(name) = instruction.op.intrinsic() {
            return match (name.split('.').next().unwrap_or_default(), arguments) {
                (stem @ ("memcpy" | "memmove" | "memset"), [to, from, size, _]) => {
                    self.bulk(stem, [to, from, size], aligns)
                }
                ("nvvm", [number]) if name == BARRIER => {
                    let number = self.value(number)?;
                    self.code.act(format!("bar.sync {number}"));
                    Ok(())
                }
                ("trap", []) => {
                    self.code.act("trap".into());
                    Ok(())
                }
                _ => self.intrinsic(&results, name, arguments),
            };
        }
        let function = match callee {
            Callee::Assembly { text, constraints } => {
                return self.assembly(&results, text, constraints, arguments);
            }
            Callee::Function(value) => {
                self.value(&Operand { ty: Type::integer(64), value: Value::clone(value) })?
            }
        };
        let mut passed = Vec::new();
        for argument in arguments {
            for value in self.values(argument)? {
                passed.push(self.code.compute("mov.b64", &[&value]));
            }
        }
        self.code.act(format!(
            "call ({}), {function}, ({})",
            results.join(", "),
            passed.join(", ")
        ));
        Ok(())
    }

    pub fn return_value(&mut self, value: Option<&Operand<'a>>) -> Written {
        if let Some(value) = value {
            for (index, from) in self.values(value)?.iter().enumerate() {
                self.code.act(format!("mov.b64 %result{index}, {from}"));
            }
        }
        self.code.act("ret".into());
        Ok(())
    }

    /// Gives the function's heading, and starts its code by taking its parameters.
    pub fn heading(&mut self) -> Written<String> {
        let function = self.function;
        let mut declarations = Vec::new();
        for parameter in &function.parameters {
            if function.is_kernel {
                let name = format!("{}_param_{}", symbol(function.name), declarations.len());
                declarations.push(self.kernel_parameter(parameter, &name)?);
                continue;
            }
            let registers = match function.blocks.is_empty() {
                true => parameter.ty.scalars()?.iter().map(|_| self.code.register()).collect(),
                false => self.registers_of(parameter.name, &parameter.ty)?,
            };
            for register in registers {
                let name = format!("$parameter{}", declarations.len());
                declarations.push(format!(".param .b64 {name}"));
                let passed = self.code.compute("ld.param.b64", &[&format!("[{name}]")]);
                match &parameter.by_value {
                    Some(ty) => self.copy_struct(&register, &passed, ty, parameter.align)?,
                    None => self.code.copy(&register, &passed),
                }
            }
        }
        let (name, parameters) = (symbol(function.name), declarations.join(", "));
        if function.is_kernel {
            let bound = function.max_threads.map(|most| format!("\n.maxntid {most}, 1, 1"));
            return Ok(format!(
                ".visible .entry {name}({parameters}){}",
                bound.unwrap_or_default()
            ));
        }
        let results = 0..function.result.scalars()?.len();
        let results: Vec<_> = results.map(|index| format!(".reg .b64 %result{index}")).collect();
        Ok(format!(".func ({}) {name}({parameters})", results.join(", ")))
    }

    /// Gives its declaration.
    fn kernel_parameter(&mut self, parameter: &Parameter<'a>, name: &str) -> Written<String> {
        let [register] = &self.registers_of(parameter.name, &parameter.ty)?[..] else {
            return Err(Error::not_available("such a parameter of a kernel"));
        };
        let Some(ty) = &parameter.by_value else {
            let ty = in_memory(&parameter.ty);
            self.code.assign(register, &format!("ld.param.{ty}"), &[&format!("[{name}]")]);
            return Ok(format!(".param .{ty} {name}"));
        };
        if parameter.is_read_only {
            self.code.copy(register, name);
            self.arguments.insert(parameter.name, (name.into(), ty.bytes));
        } else {
            let original = self.code.compute("mov.b64", &[name]);
            self.copy_struct(register, &original, ty, parameter.align)?;
        }
        Ok(format!(".param .align {} .b8 {name}[{}]", parameter.align, ty.bytes))
    }

    /// A struct that is passed by value is the function's own to change.
    fn copy_struct(&mut self, copy: &str, original: &str, ty: &Type, align: u64) -> Written {
        self.allocate(copy, ty, align)?;
        let at = |base: &str| Target { modifiers: String::new(), base: base.into(), offset: 0 };
        self.move_known(&at(copy), &Source::Memory(at(original)), ty.bytes, align, false);
        Ok(())
    }
}

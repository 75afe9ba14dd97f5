//! One function, block by block.

use std::collections::HashMap;

use super::facts::{Facts, Globals};
use super::vectors;
use super::writer::{NEVER_SET, Writer, Written};
use crate::error::{At, Error};
use crate::llvm::{Function, Instruction, Module, Op};

pub fn write<'a>(
    module: &Module<'a>,
    globals: &Globals<'_, 'a>,
    function: &Function<'a>,
    optimise: bool,
) -> Written<String> {
    let facts = Facts::of(function, globals);
    let mut writer = Writer::new(function, &facts, optimise);
    let heading = writer.whole().map_err(|error: Error| {
        let place = writer.code.place;
        error.at(place.map(|place| (module.files[place.file].as_str(), place.line)))
    })?;
    if function.blocks.is_empty() {
        return Ok(format!(".extern {heading};\n\n"));
    }
    let mut ptx = format!("{heading}\n{{\n\t.reg .b64 {NEVER_SET};\n");
    if writer.local_bytes > 0 {
        ptx += &format!("\t.local .align 16 .b8 __local_depot[{}];\n", writer.local_bytes);
        ptx += "\t.reg .b64 %SP;\n\tmov.u64 %SP, __local_depot;\n";
    }
    Ok(ptx + &writer.code.finish() + "}\n\n")
}

impl<'a> Writer<'_, 'a> {
    /// Gives the heading.
    fn whole(&mut self) -> Written<String> {
        if !self.function.annotations.is_empty() {
            self.code.act("debug.skip".into());
        }
        let heading = self.heading()?;
        for index in 0..self.function.blocks.len() {
            self.block = index;
            self.one_block()?;
        }
        Ok(heading)
    }

    fn one_block(&mut self) -> Written {
        let block = &self.function.blocks[self.block];
        let (index, label) = self.labels[block.label.as_str()].clone();
        if index != self.block {
            return Err(Error::damaged("two blocks have one label"));
        }
        self.code.mark(&label);
        let vectors = if self.optimise { vectors::find(block, self.facts) } else { Vec::new() };
        let mut joined = HashMap::new();
        for vector in &vectors {
            joined.extend(vector.members.iter().flatten().map(|member| (*member, vector)));
        }
        for (index, instruction) in block.instructions.iter().enumerate() {
            self.code.place = self.facts.place(instruction).or(self.code.place);
            if let Some(annotation) = self.function.annotations.get(&(self.block, index)) {
                self.annotate(annotation)?;
            }
            match joined.get(&index) {
                Some(vector) if vector.lead == index => self.vector(vector, &block.instructions)?,
                Some(_) => {}
                None => self.instruction(instruction)?,
            }
            self.code.check_length()?;
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction<'a>) -> Written {
        match &instruction.op {
            Op::Binary { name, left, right, .. } => {
                let to = self.result(instruction)?;
                self.binary(&to, name, left, right)
            }
            Op::Compare(test, left, right) => {
                let to = self.result(instruction)?;
                self.compare(&to, test, left, right)
            }
            Op::Extract(whole, path) => {
                let to = self.results(instruction)?;
                self.extract(&to, whole, path)
            }
            Op::Insert(whole, part, path) => {
                let to = self.results(instruction)?;
                self.insert(&to, whole, part, path)
            }
            Op::Address { base, offset, indices, .. } => {
                let to = self.result(instruction)?;
                self.add_indices(&to, base, *offset, indices)
            }
            Op::Allocate(ty, align) => {
                let to = self.result(instruction)?;
                let in_registers = &self.facts.in_registers;
                if instruction.result.is_some_and(|name| in_registers.contains(name)) {
                    return Ok(());
                }
                self.allocate(&to, ty, *align)
            }
            Op::Unary(name, source) => self.unary(instruction, name, source),
            Op::Select(operands) => self.select(instruction, operands),
            Op::Load(access) => self.load(instruction, access),
            Op::Store(access, value) => self.store(access, value),
            Op::Atomic(name, pointer, values) => self.atomic(instruction, name, pointer, values),
            Op::Call { callee, arguments, aligns } => {
                self.call(instruction, callee, arguments, aligns)
            }
            Op::Check(rule, operands) => self.check(rule, operands),
            Op::Phi(_) => Ok(()),
            Op::Jump(label) => self.jump(label),
            Op::Branch(condition, yes, no) => self.branch(condition, yes, no),
            Op::Switch(tested, otherwise, cases) => self.switch(tested, otherwise, cases),
            Op::Return(value) => self.return_value(value.as_ref()),
            Op::Unreachable => {
                self.code.act("trap".into());
                Ok(())
            }
        }
    }
}

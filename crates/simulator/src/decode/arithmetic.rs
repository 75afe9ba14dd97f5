//! Instructions that only read and write registers. One with two results becomes two steps.

use super::ZERO;
use super::function::{Decoded, FunctionDecoder, Refusal, invalid};
use super::operands::{elements, literal};
use crate::alu::{self, Floats, Opcode, Role, wide};
use crate::memory::address;
use crate::program::{Input, Op, Register, Special};
use crate::ptx::Operand;
use crate::types::{Class, Type};

impl<'a> FunctionDecoder<'_, 'a> {
    pub fn arithmetic(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        let [result, inputs @ ..] = operands else { return Err(Refusal::NotSimulated) };
        let carries_out = opcode.take("cc");
        if opcode.name == "add"
            && let Some(array) = self.local_array(inputs)
        {
            opcode.last_type();
            let to = self.output(result)?;
            self.emit(Op::Special { to, which: Special::LocalArray(array) });
            return Ok(());
        }
        if let Some(ty) = self.nan_of_a_function(opcode, inputs)
            && opcode.name == "mov"
        {
            opcode.last_type();
            let (from, to) = (self.inputs(inputs, ty)?, self.output(result)?);
            self.role = Role::Floats(Floats::picking(ty));
            self.compute(to, &from, alu::copy());
            return Ok(());
        }
        match opcode.name {
            "mov" => self.mov(opcode, result, inputs),
            "setp" | "set" => self.comparison(opcode, result, inputs),
            "addc" | "subc" | "madc" => self.carry_chain(opcode, result, inputs, carries_out),
            "add" | "sub" | "mad" if carries_out => self.carry_chain(opcode, result, inputs, true),
            "activemask" => {
                opcode.last_type();
                let to = self.output(result)?;
                self.emit(Op::Special { to, which: Special::ActiveMask });
                Ok(())
            }
            _ => {
                let nan = self.nan_of_a_function(opcode, inputs);
                let operation = alu::operation(opcode).ok_or(Refusal::NotSimulated)?;
                if inputs.len() != operation.inputs {
                    return invalid(format!("it takes {} operands", operation.inputs + 1));
                }
                let (from, to) = (self.inputs(inputs, operation.input_type)?, self.output(result)?);
                self.role = nan.map_or(operation.role, |ty| Role::Floats(Floats::picking(ty)));
                self.compute(to, &from, operation.compute);
                Ok(())
            }
        }
    }

    /// `pow` and `fmod` do not compute their NaN but pick it, as a constant. Returns its type.
    fn nan_of_a_function(&self, opcode: &Opcode, inputs: &[Operand<'a>]) -> Option<Type> {
        let ty = opcode.clone().last_type().filter(|ty| ty.is_float())?;
        let is_nan = |input| literal(input, ty).is_some_and(|bits| ty.is_nan(bits));
        if !matches!(opcode.name, "mov" | "selp") || !inputs.iter().any(is_nan) {
            return None;
        }
        let line = self.module.program.sources.text(self.place.file, self.place.line)?;
        let is_called = line.contains("pow") || line.contains("fmod");
        (is_called && !line.to_lowercase().contains("nan")).then_some(ty)
    }

    /// NVIDIA's compiler finds each local array by adding a constant to `%SP` or `%SPL`.
    fn local_array(&mut self, inputs: &[Operand<'a>]) -> Option<usize> {
        let [Operand::Name("%SP" | "%SPL", 0), Operand::Integer(offset)] = inputs else {
            return None;
        };
        let start = self.depot.start.checked_add(usize::try_from(*offset).ok()?)?;
        let arrays = &mut self.function.local_arrays;
        if let Some(known) = arrays.iter().position(|array| array.start == start) {
            return Some(known);
        }
        if !self.depot.contains(&start) || arrays.len() == address::LOCAL_ARRAYS {
            return None;
        }
        arrays.push(start..self.depot.end);
        Some(arrays.len() - 1)
    }

    fn mov(
        &mut self,
        opcode: &mut Opcode,
        result: &Operand<'a>,
        inputs: &[Operand<'a>],
    ) -> Decoded {
        let ty = opcode.last_type().ok_or(Refusal::NotSimulated)?;
        let [source] = inputs else { return invalid("it takes 2 operands") };
        let (from, to) = (self.inputs(elements(source), ty)?, elements(result));
        let part = Type { bits: ty.bits / (from.len() * to.len()).max(1) as u32, ..Type::U64 };
        match (&from[..], to) {
            (&[from], [to]) => {
                let to = self.output(to)?;
                self.copy(to, from);
            }
            ([_, _] | [_, _, _, _], [to]) if part.bits >= 8 => {
                let mut packed = ZERO;
                for &next in from.iter().rev() {
                    let push = wide(move |high, low, _| high << part.bits | low & part.mask());
                    packed = self.compute_new(&[packed, next], push);
                }
                let to = self.output(to)?;
                self.copy(to, packed);
            }
            (&[from], [_, _] | [_, _, _, _]) if part.bits >= 8 => {
                let whole = self.compute_new(&[from], alu::copy());
                for (index, to) in to.iter().enumerate() {
                    let (to, shift) = (self.output(to)?, index as u32 * part.bits);
                    self.compute(to, &[whole], wide(move |whole, _, _| whole >> shift));
                }
            }
            _ => return Err(Refusal::NotSimulated),
        }
        Ok(())
    }

    pub fn copy(&mut self, to: Register, from: Input) {
        self.emit(Op::Copy { to, from });
    }

    fn comparison(
        &mut self,
        opcode: &mut Opcode,
        result: &Operand<'a>,
        inputs: &[Operand<'a>],
    ) -> Decoded {
        let ty = opcode.last_type().ok_or(Refusal::NotSimulated)?;
        self.role = Role::Compares;
        let is_pair = ty.is_half() && ty.bits == 32;
        let result_type = opcode.last_type();
        let truth = match result_type.map(|result| (result.class, result)) {
            Some((Class::Float, _)) => 1f32.to_bits().into(),
            Some((Class::Half, _)) => 0x3c00,
            Some((Class::Brain, _)) => 0x3f80,
            Some(_) if is_pair => 0xffff,
            Some((_, result)) => result.mask(),
            None => 1,
        };
        let logic = opcode.one_of(&["and", "or", "xor"]);
        let compare_high = alu::compare(&mut opcode.clone(), ty).filter(|_| is_pair);
        let compare = alu::compare(opcode, ty).ok_or(Refusal::NotSimulated)?;
        let (sides, other) = match (inputs, logic) {
            ([_, _], None) => (self.inputs(inputs, ty)?, ZERO),
            ([_, _, other], Some(_)) => {
                (self.inputs(&inputs[..2], ty)?, self.input(other, Type::PREDICATE)?)
            }
            _ => return invalid("the wrong number of operands"),
        };
        if let Some(compare_high) = compare_high {
            let high_sides =
                [sides[0], sides[1]].map(|side| self.compute_new(&[side], wide(|a, _, _| a >> 16)));
            let mut halves =
                [self.compute_new(&sides, compare), self.compute_new(&high_sides, compare_high)];
            for half in &mut halves {
                *half = self.compute_new(&[*half, other], alu::combine(logic, false, truth));
            }
            let outputs = self.output_pair(result)?;
            if result_type.is_some() {
                self.compute(outputs[0], &halves, wide(|low, high, _| high << 16 | low));
            } else {
                self.copy(outputs[0], halves[0]);
                self.copy(outputs[1], halves[1]);
            }
            return Ok(());
        }
        if let ([only], None, 1) = (elements(result), logic, truth) {
            let to = self.output(only)?;
            self.compute(to, &sides, compare);
            return Ok(());
        }
        let outcome = self.compute_new(&sides, compare);
        let other = self.compute_new(&[other], alu::copy());
        for (to, inverted) in self.output_pair(result)?.into_iter().zip([false, true]) {
            self.compute(to, &[outcome, other], alu::combine(logic, inverted, truth));
        }
        Ok(())
    }

    fn carry_chain(
        &mut self,
        opcode: &mut Opcode,
        result: &Operand<'a>,
        inputs: &[Operand<'a>],
        carries_out: bool,
    ) -> Decoded {
        let ty = opcode.last_type().ok_or(Refusal::NotSimulated)?;
        self.role = Role::Computes;
        let [sum, carry_out] = alu::with_carry(opcode, ty).ok_or(Refusal::NotSimulated)?;
        if inputs.len() != 2 + usize::from(opcode.name.starts_with("mad")) {
            return invalid("the wrong number of operands");
        }
        let carry = self.carry.unwrap_or_else(|| self.new_registers(1));
        self.carry = Some(carry);
        let mut from = self.inputs(inputs, ty)?;
        from.resize(3, ZERO);
        from.push(if opcode.name.ends_with('c') { Input::Register(carry) } else { ZERO });
        let sum = self.compute_new(&from, sum);
        if carries_out {
            self.compute(carry, &from, carry_out);
        }
        let to = self.output(result)?;
        self.copy(to, sum);
        Ok(())
    }
}

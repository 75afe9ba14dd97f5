//! Instructions that only work a value out from others.

use super::names::{in_register, width};
use super::writer::{Writer, Written, sign_letter};
use crate::error::Error;
use crate::llvm::{Instruction, Op, Operand, Type};

impl<'m, 'a> Writer<'m, 'a> {
    pub fn binary(
        &mut self,
        to: &str,
        name: &str,
        left: &Operand<'a>,
        right: &Operand<'a>,
    ) -> Written {
        if left.ty.is_float() {
            return self.float_binary(to, name, left, right);
        }
        let bits = width(&left.ty);
        let is_signed = matches!(name, "sdiv" | "srem" | "ashr");
        let sign = sign_letter(is_signed);
        let opcode = match name {
            "and" | "or" | "xor" if left.ty.bits() == 1 => format!("{name}.pred"),
            "and" | "or" | "xor" | "shl" => format!("{name}.b{bits}"),
            "add" | "sub" => format!("{name}.s{bits}"),
            "mul" => format!("mul.lo.s{bits}"),
            "sdiv" | "udiv" => format!("div.{sign}{bits}"),
            "srem" | "urem" => format!("rem.{sign}{bits}"),
            "ashr" | "lshr" => format!("shr.{sign}{bits}"),
            _ => return Err(Error::damaged(format!("`{name}` takes no integers"))),
        };
        let (a, b) = match name {
            "shl" => (self.value(left)?, self.shift_count(right)?),
            "ashr" | "lshr" => (self.extended(left, is_signed)?, self.shift_count(right)?),
            "sdiv" | "udiv" | "srem" | "urem" => {
                (self.extended(left, is_signed)?, self.extended(right, is_signed)?)
            }
            _ => (self.value(left)?, self.value(right)?),
        };
        self.code.assign(to, &opcode, &[&a, &b]);
        Ok(())
    }

    fn shift_count(&mut self, count: &Operand<'a>) -> Written<String> {
        if count.ty.bits() < 32 { self.widened(count, false) } else { self.value(count) }
    }

    fn float_binary(
        &mut self,
        to: &str,
        name: &str,
        left: &Operand<'a>,
        right: &Operand<'a>,
    ) -> Written {
        let opcode = match name {
            "fadd" | "fsub" if self.fuse(to, name == "fsub", left, right)? => return Ok(()),
            "fadd" => "add",
            "fsub" => "sub",
            "fmul" => "mul",
            "fdiv" => "div.rn",
            _ => return Err(Error::not_available(format!("code that needs LLVM's `{name}`"))),
        };
        let (a, b) = (self.value(left)?, self.value(right)?);
        self.code.assign(to, &format!("{opcode}.f{}", left.ty.bits()), &[&a, &b]);
        Ok(())
    }

    /// Makes one `fma` of a sum and a product that feeds it. Returns whether there was one.
    fn fuse(
        &mut self,
        to: &str,
        subtracts: bool,
        left: &Operand<'a>,
        right: &Operand<'a>,
    ) -> Written<bool> {
        let prefers_right = self.facts.count_uses(right) < self.facts.count_uses(left);
        let (factors, is_left) = match (self.factors(left), self.factors(right)) {
            (Some(_), Some(factors)) if prefers_right => (factors, false),
            (Some(factors), _) => (factors, true),
            (None, Some(factors)) => (factors, false),
            (None, None) => return Ok(false),
        };
        let (mut a, b) = (self.value(factors[0])?, self.value(factors[1])?);
        let mut c = self.value(if is_left { right } else { left })?;
        let bits = left.ty.bits();
        if subtracts {
            let negated = if is_left { &mut c } else { &mut a };
            *negated = self.code.compute(&format!("neg.f{bits}"), &[negated]);
        }
        self.code.assign(to, &format!("fma.rn.f{bits}"), &[&a, &b, &c]);
        Ok(true)
    }

    fn factors(&self, product: &Operand<'a>) -> Option<[&'m Operand<'a>; 2]> {
        let Op::Binary { name: "fmul", left, right, .. } = self.facts.definition(product)? else {
            return None;
        };
        let is_near = self.facts.block_of(product) == Some(self.block);
        // A product that is also used rounded would differ from itself.
        (self.optimise && is_near && self.facts.is_only_summed(product)).then_some([left, right])
    }

    pub fn compare(
        &mut self,
        to: &str,
        test: &str,
        left: &Operand<'a>,
        right: &Operand<'a>,
    ) -> Written {
        let unknown = || Error::damaged(format!("`{test:.40}` is no comparison"));
        let (kind, relation) = test.split_at_checked(1).ok_or_else(unknown)?;
        let is_order = ["lt", "le", "gt", "ge"].contains(&relation);
        if !left.ty.is_float() {
            let relation = match test {
                "eq" | "ne" => test,
                _ if is_order => relation,
                _ => return Err(unknown()),
            };
            let is_signed = kind == "s";
            let (a, b) = (self.extended(left, is_signed)?, self.extended(right, is_signed)?);
            let opcode = format!("setp.{relation}.{}{}", sign_letter(is_signed), width(&left.ty));
            self.code.assign(to, &opcode, &[&a, &b]);
            return Ok(());
        }
        let relation = match test {
            "ord" => "num".into(),
            "uno" => "nan".into(),
            _ if !is_order && relation != "eq" && relation != "ne" => return Err(unknown()),
            _ if kind == "u" => format!("{relation}u"),
            _ => relation.into(),
        };
        let (a, b) = (self.value(left)?, self.value(right)?);
        self.code.assign(to, &format!("setp.{relation}.f{}", left.ty.bits()), &[&a, &b]);
        Ok(())
    }

    pub fn unary(
        &mut self,
        instruction: &Instruction<'a>,
        name: &str,
        source: &Operand<'a>,
    ) -> Written {
        if name == "freeze" {
            let (to, from) = (self.results(instruction)?, self.values(source)?);
            return self.copy_all(&to, &from);
        }
        let to = self.result(instruction)?;
        let bits = instruction.ty.bits();
        let sign = sign_letter(matches!(name, "fptosi" | "sitofp"));
        let opcode = match name {
            "sext" | "zext" | "inttoptr" if source.ty.bits() < 64 => {
                return self.widen_into(&to, source, name == "sext");
            }
            "sitofp" | "uitofp" => {
                let whole = self.extended(source, sign == 's')?;
                let opcode = format!("cvt.rn.f{bits}.{sign}{}", width(&source.ty));
                self.code.assign(&to, &opcode, &[&whole]);
                return Ok(());
            }
            "fptosi" | "fptoui" => {
                format!("cvt.rzi.{sign}{}.f{}", width(&instruction.ty).max(32), source.ty.bits())
            }
            "fneg" => format!("neg.f{bits}"),
            "fpext" => "cvt.f64.f32".into(),
            "fptrunc" => "cvt.rn.f32.f64".into(),
            _ => "mov.b64".into(),
        };
        let value = self.value(source)?;
        self.code.assign(&to, &opcode, &[&value]);
        Ok(())
    }

    pub fn select(&mut self, instruction: &Instruction<'a>, from: &[Operand<'a>; 3]) -> Written {
        let condition = self.value(&from[0])?;
        let choices = self.values(&from[1])?.into_iter().zip(self.values(&from[2])?);
        let results = self.results(instruction)?.into_iter().zip(instruction.ty.scalars()?);
        for ((to, (_, ty)), (yes, no)) in results.zip(choices) {
            self.code.assign(&to, &format!("selp.{}", in_register(&ty)), &[&yes, &no, &condition]);
        }
        Ok(())
    }

    pub fn extract(&mut self, to: &[String], whole: &Operand<'a>, path: &[u64]) -> Written {
        let values = self.values(whole)?;
        self.copy_all(to, &values[scalars_at(&whole.ty, path)?])
    }

    pub fn insert(
        &mut self,
        to: &[String],
        whole: &Operand<'a>,
        part: &Operand<'a>,
        path: &[u64],
    ) -> Written {
        let mut values = self.values(whole)?;
        values.splice(scalars_at(&whole.ty, path)?, self.values(part)?);
        self.copy_all(to, &values)
    }

    pub fn add_indices(
        &mut self,
        to: &str,
        base: &Operand<'a>,
        offset: i64,
        indices: &[(Operand<'a>, i64)],
    ) -> Written {
        let base = self.value(base)?;
        let Some(((last, last_step), others)) = indices.split_last() else {
            self.code.assign(to, "add.s64", &[&base, &offset.to_string()]);
            return Ok(());
        };
        let mut sum = self.plus(base, offset);
        for (index, step) in others {
            let next = self.code.register();
            self.add_index(&next, &sum, index, *step)?;
            sum = next;
        }
        self.add_index(to, &sum, last, *last_step)
    }

    fn add_index(&mut self, to: &str, sum: &str, index: &Operand<'a>, step: i64) -> Written {
        let is_small = i32::try_from(step).is_ok();
        let (opcode, index) = match self.facts.definition(index) {
            Some(Op::Unary(cast @ ("sext" | "zext"), narrow))
                if narrow.ty.bits() == 32 && is_small =>
            {
                (format!("mad.wide.{}32", sign_letter(*cast == "sext")), self.value(narrow)?)
            }
            _ => ("mad.lo.s64".into(), self.widened(index, true)?),
        };
        self.code.assign(to, &opcode, &[&index, &step.to_string(), sum]);
        Ok(())
    }
}

/// Which of a type's numbers belong to the member at the end of `path`.
fn scalars_at(whole: &Type, path: &[u64]) -> Written<std::ops::Range<usize>> {
    let (mut start, mut member) = (0, whole);
    for &index in path {
        let (offset, inner) = member.member(index)?;
        (start, member) = (start + offset, inner);
    }
    let scalars = whole.scalars()?;
    let before = |end: u64| scalars.iter().filter(|(offset, _)| *offset < end).count();
    Ok(before(start)..before(start + member.bytes))
}

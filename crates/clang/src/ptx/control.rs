//! Branches. The values that a block's `phi`s choose are copied on the way to it.

use super::names::in_register;
use super::writer::{Writer, Written};
use crate::error::Error;
use crate::llvm::{Op, Operand};

impl<'a> Writer<'_, 'a> {
    pub fn jump(&mut self, label: &str) -> Written {
        let (index, target) = self.destination(label)?;
        self.copy_for_phis(index)?;
        if index != self.block + 1 {
            self.code.act(format!("bra {target}"));
        }
        Ok(())
    }

    pub fn branch(&mut self, condition: &Operand<'a>, yes: &str, no: &str) -> Written {
        let mut predicate = self.value(condition)?;
        if !predicate.starts_with('%') {
            predicate = self.code.compute("mov.pred", &[&predicate]);
        }
        // The branch itself leads to a block that needs no copies, or else to the further one.
        let rank = |(index, _)| (self.has_phis(index), index == self.block + 1);
        let is_inverted = rank(self.destination(no)?) < rank(self.destination(yes)?);
        match is_inverted {
            true => self.choose(vec![(format!("!{predicate}"), no)], yes),
            false => self.choose(vec![(predicate, yes)], no),
        }
    }

    pub fn switch(
        &mut self,
        tested: &Operand<'a>,
        otherwise: &str,
        cases: &[(Operand<'a>, &'a str)],
    ) -> Written {
        let value = self.widened(tested, false)?;
        let mut guarded = Vec::new();
        for (case, label) in cases {
            let case = self.widened(case, false)?;
            guarded.push((self.code.compute("setp.eq.u64", &[&value, &case]), *label));
        }
        self.choose(guarded, otherwise)
    }

    pub fn check(&mut self, rule: &str, operands: &[Operand<'a>]) -> Written {
        let statement = match operands {
            [a, b] => {
                format!("check.{rule}.s{} {}, {}", a.ty.bits(), self.value(a)?, self.value(b)?)
            }
            _ => format!("check.{rule}"),
        };
        self.code.act(statement);
        Ok(())
    }

    /// Goes to the first label whose guard holds.
    fn choose(&mut self, guarded: Vec<(String, &str)>, otherwise: &str) -> Written {
        let mut detours = Vec::new();
        for (guard, label) in guarded {
            let (index, mut target) = self.destination(label)?;
            if self.has_phis(index) {
                target = self.code.label();
                detours.push((target.clone(), label));
            }
            self.code.act(format!("@{guard} bra {target}"));
        }
        let mut label = otherwise;
        for (detour, next) in detours {
            let (index, target) = self.destination(label)?;
            self.copy_for_phis(index)?;
            self.code.act(format!("bra {target}"));
            self.code.mark(&detour);
            label = next;
        }
        self.jump(label)
    }

    fn destination(&self, label: &str) -> Written<(usize, String)> {
        let found = self.labels.get(label).cloned();
        found.ok_or_else(|| Error::damaged(format!("there is no label `{label:.40}`")))
    }

    fn has_phis(&self, block: usize) -> bool {
        matches!(self.function.blocks[block].instructions[0].op, Op::Phi(_))
    }

    fn copy_for_phis(&mut self, block: usize) -> Written {
        let blocks = &self.function.blocks;
        let mut copies = Vec::new();
        for instruction in &blocks[block].instructions {
            let Op::Phi(sources) = &instruction.op else { break };
            let source = sources.iter().find(|(_, label)| *label == blocks[self.block].label);
            let (source, _) = source.ok_or_else(|| Error::damaged("a `phi` lacks a value"))?;
            // The phis take their values at once, and one may take another's old one.
            let is_old = self.facts.block_of(source) == Some(block)
                && matches!(self.facts.definition(source), Some(Op::Phi(_)));
            let values = self.values(source)?.into_iter().zip(source.ty.scalars()?);
            for (to, (mut from, (_, ty))) in self.results(instruction)?.into_iter().zip(values) {
                if is_old {
                    from = self.code.compute("mov.b64", &[&from]);
                }
                copies.push((to, from, in_register(&ty)));
            }
        }
        for (to, from, ty) in copies {
            self.code.assign(&to, &format!("mov.{ty}"), &[&from]);
        }
        self.code.check_length()
    }
}

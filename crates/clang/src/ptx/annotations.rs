//! The `debug` statements, which tell the simulator's debugger where the reader's variables are.

use super::writer::{Writer, Written};
use crate::llvm::scopes::{Annotation, Declaration};
use crate::llvm::{Operand, Type, Value};

impl<'a> Writer<'_, 'a> {
    pub fn annotate(&mut self, annotation: &Annotation<'a>) -> Written {
        if annotation.scope != self.scope {
            self.scope = annotation.scope;
            self.code.act(match annotation.scope {
                Some(Some(variable)) => format!("debug.scope {variable}"),
                Some(None) => "debug.scope".into(),
                None => "debug.skip".into(),
            });
        }
        for &Declaration { variable, address, fresh_bytes } in &annotation.declarations {
            let home =
                if self.facts.in_registers.contains(address) { "register" } else { "memory" };
            let register =
                self.value(&Operand { ty: Type::integer(64), value: Value::Local(address) })?;
            self.code.act(format!("debug.{home} {variable}, {register}, {fresh_bytes}"));
        }
        Ok(())
    }
}

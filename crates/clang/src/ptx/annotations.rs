//! The `debug` statements, which tell the simulator's debugger where the reader's variables are.

use super::writer::{Writer, Written};
use crate::llvm::scopes::{Annotation, Declaration};
use crate::llvm::{Operand, Type, Value};

impl<'a> Writer<'_, 'a> {
    pub fn annotate(&mut self, annotation: &Annotation<'a>) -> Written {
        for &Declaration { variable, outer, address, fresh_bytes } in &annotation.declarations {
            let home =
                if self.facts.in_registers.contains(address) { "register" } else { "memory" };
            let register =
                self.value(&Operand { ty: Type::integer(64), value: Value::Local(address) })?;
            // In a loop, it holds the last pass's value until it has been declared anew.
            if fresh_bytes > 0 {
                self.enter(annotation.scope.map(|_| outer));
            }
            self.code.act(format!("debug.{home} {variable}, {register}, {fresh_bytes}"));
        }
        self.enter(annotation.scope);
        Ok(())
    }

    fn enter(&mut self, scope: Option<Option<usize>>) {
        if std::mem::replace(&mut self.scope, scope) != scope {
            self.code.act(match scope {
                Some(Some(variable)) => format!("debug.scope {variable}"),
                Some(None) => "debug.scope".into(),
                None => "debug.skip".into(),
            });
        }
    }
}
